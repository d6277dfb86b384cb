use super::collect::Extent;
use super::*;

#[test]
fn garbage_is_freed_and_roots_are_kept() {
    let h = Heap::bare();
    h.collect_fully(&());
    let (before, scope) = (h.usage().objects, h.scope());
    let (protected, preserved) = (h.reals([1.5; 3]), h.preserve(h.vector(Type::Raw, 1 << 20)));
    assert!(h.protect(protected));
    (0..100_000).for_each(|length| _ = h.vector(Type::Real, length % 50));
    h.end_scope(scope);
    h.collect_fully(&());
    assert_eq!(h.usage().objects, before + 2);
    assert_eq!((&*protected.reals(), preserved.len()), (&[1.5; 3][..], 1 << 20));
}

#[test]
fn a_list_a_million_deep_is_marked_without_recursion() {
    let h = Heap::bare();
    let scope = h.scope();
    let deepest = h.int(7);
    h.preserve((0..1_000_000).fold(deepest, |inner, _| h.list([inner])));
    h.end_scope(scope);
    h.collect_fully(&());
    assert!(h.usage().objects > 1_000_000);
    assert_eq!(deepest.ints(), [7]);
}

#[test]
fn strings_stay_unique_as_their_neighbours_in_the_table_die() {
    let h = Heap::bare();
    let kept = h.vector(Type::String, 5000);
    for round in 0..5 {
        let scope = h.scope();
        for index in 0..5000 {
            h.chars(&format!("garbage {round} {index}"));
            let string = h.chars(&format!("kept {index}"));
            assert!(round == 0 || kept.elt(index) == string);
            kept.set_elt(index, string);
        }
        h.end_scope(scope);
        h.collect_fully(&());
    }
}

#[test]
fn a_shrunk_list_keeps_the_elements_that_it_hides() {
    let h = Heap::bare();
    let (list, scope) = (h.vector(Type::List, 2), h.scope());
    list.set_elt(1, h.int(42));
    list.set_len(1);
    h.end_scope(scope);
    h.collect_fully(&());
    (0..10_000).for_each(|_| _ = h.int(0));
    list.set_len(2);
    assert_eq!(list.elt(1).ints(), [42]);
}

#[test]
fn an_allocation_that_cannot_be_met_is_an_error() {
    let h = Heap::bare();
    let failure = crate::guard::contain(|| Ok(h.vector(Type::Real, 1 << 50))).unwrap_err();
    assert!(failure.to_string().starts_with("cannot allocate vector of size"), "{failure}");
}

#[test]
fn a_young_collection_keeps_what_old_objects_were_given() {
    let h = Heap::bare();
    let (list, exposed, cell) = (h.vector(Type::List, 1), h.vector(Type::List, 1), h.cons(Sexp::NIL, Sexp::NIL));
    exposed.expose();
    h.collect_fully(&());
    let (before, scope) = (h.usage().objects, h.scope());
    list.set_elt(0, h.int(1));
    cell.set_car(h.int(2));
    // SAFETY: as a package stores through `DATAPTR`.
    unsafe { exposed.plain_data::<Sexp>().write(h.int(3)) };
    h.int(4);
    h.end_scope(scope);
    h.collect(&());
    assert_eq!(h.usage().objects, before + 3);
    (0..10_000).for_each(|_| _ = h.int(0));
    assert_eq!([list.elt(0), cell.car(), exposed.elt(0)].map(|x| x.int(0)), [1, 2, 3]);
}

#[test]
fn a_collection_of_the_middle_generation_frees_survivors_that_no_tenured_object_holds() {
    let h = Heap::bare();
    let list = h.vector(Type::List, 3);
    h.collect_fully(&());
    let (before, scope) = (h.usage().objects, h.scope());
    list.set_elt(0, h.strings(["kept"]));
    list.set_elt(1, h.strings(["dropped"]));
    list.set_elt(2, h.vector(Type::Raw, 1 << 20));
    h.end_scope(scope);
    h.collect_extent(Extent::Young, &());
    assert_eq!(h.usage().objects, before + 5);
    (1..3).for_each(|index| list.set_elt(index, Sexp::NIL));
    // Only the first of these finds the list written.
    for extent in [Extent::Young, Extent::Middle, Extent::Middle] {
        h.collect_extent(extent, &());
    }
    assert_eq!(h.usage().objects, before + 2);
    assert!(h.usage().bytes < 1 << 20);
    (0..10_000).for_each(|index| _ = h.strings([index.to_string()]));
    assert!(list.elt(0).elt(0) == h.chars("kept") && !list.elt(0).is_tenured());
}

#[test]
fn an_environment_whose_searches_are_remembered_lasts_with_its_variables_until_the_epoch_ends() {
    let h = Heap::bare();
    let (name, scope) = (h.symbol("x"), h.scope());
    let env = h.new_env(h.empty_env);
    h.bind(env, name, h.int(7)).unwrap();
    h.lock_environment(env, true);
    h.collect_extent(Extent::Young, &());
    let (binding, epoch) = (h.search(env, name).unwrap(), h.lookups.epoch());
    h.end_scope(scope);
    h.collect_extent(Extent::Middle, &());
    assert!(env.is_marked() && binding.stored().is_marked() && h.lookups.epoch() == epoch);
    h.collect_fully(&());
    assert!(!env.is_marked() && h.lookups.epoch() > epoch);
}

#[test]
fn a_tenured_object_that_has_died_is_freed_though_the_heap_does_not_grow() {
    let h = Heap::bare();
    let scope = h.scope();
    h.vector(Type::Raw, 64 << 20);
    h.collect_fully(&());
    h.end_scope(scope);
    (0..200).for_each(|_| {
        h.unfilled_vector(Type::Raw, 20 << 20);
        h.end_scope(scope);
        h.collect(&());
    });
    assert!(h.usage().bytes < 32 << 20);
}

#[test]
fn a_heap_that_keeps_replacing_many_objects_stays_near_their_size() {
    let h = Heap::bare();
    let (kept, scope) = (h.vector(Type::List, 50_000), h.scope());
    for round in 0..60 {
        if round == 40 {
            h.reset_peaks();
        }
        (0..kept.len()).for_each(|index| kept.set_elt(index, h.int(round)));
        h.end_scope(scope);
        h.collect(&());
    }
    assert!(h.usage().peak_bytes < 20 << 20, "{}", h.usage().peak_bytes);
}

#[test]
fn a_view_keeps_its_vector_and_what_that_holds() {
    let h = Heap::bare();
    let scope = h.scope();
    let (list, large) = (h.list([h.int(7)]).elts(), h.reals((0..100_000).map(f64::from)).reals());
    h.end_scope(scope);
    h.collect_fully(&());
    (0..10_000).for_each(|_| _ = h.list([h.int(0)]));
    assert_eq!((list[0].int(0), large[99_999]), (7, 99_999.0));
}

#[test]
fn a_viewed_vector_counts_as_shared_and_cannot_be_written() {
    let h = Heap::bare();
    let x = h.ints([1, 2]);
    let view = x.ints();
    assert!(x.references() > 1);
    assert!(crate::guard::contain(|| Ok(x.ints_mut().len())).is_err());
    assert!(
        crate::guard::contain(|| {
            x.set(0, 5);
            Ok(())
        })
        .is_err()
    );
    drop(view);
    assert_eq!(x.references(), 0);
    x.set(0, 5);
    assert_eq!(x.ints(), [5, 2]);
}

#[test]
fn a_field_of_the_wrong_kind_is_an_error() {
    let h = Heap::bare();
    assert!(crate::guard::contain(|| Ok(h.real(1.0).car())).is_err());
    assert!(Closure::try_from(h.global_env.sexp()).is_err());
}
