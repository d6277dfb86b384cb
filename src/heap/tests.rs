use super::*;

#[test]
fn garbage_is_freed_and_roots_are_kept() {
    let h = Heap::new(Services::NONE);
    h.collect_fully();
    let (before, scope) = (h.usage().objects, h.scope());
    let (protected, preserved) = (h.reals([1.5; 3]), h.preserve(h.vector(Type::Raw, 1 << 20)));
    assert!(h.protect(protected));
    (0..100_000).for_each(|length| _ = h.vector(Type::Real, length % 50));
    h.end_scope(scope);
    h.collect_fully();
    assert_eq!(h.usage().objects, before + 2);
    assert_eq!((protected.reals(), preserved.len()), (&[1.5; 3][..], 1 << 20));
}

#[test]
fn a_list_a_million_deep_is_marked_without_recursion() {
    let h = Heap::new(Services::NONE);
    let scope = h.scope();
    let deepest = h.int(7);
    h.preserve((0..1_000_000).fold(deepest, |inner, _| h.list([inner])));
    h.end_scope(scope);
    h.collect_fully();
    assert!(h.usage().objects > 1_000_000);
    assert_eq!(deepest.ints(), [7]);
}

#[test]
fn strings_stay_unique_as_their_neighbours_in_the_table_die() {
    let h = Heap::new(Services::NONE);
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
        h.collect_fully();
    }
}

#[test]
fn a_shrunk_list_keeps_the_elements_that_it_hides() {
    let h = Heap::new(Services::NONE);
    let (list, scope) = (h.vector(Type::List, 2), h.scope());
    list.set_elt(1, h.int(42));
    list.set_len(1);
    h.end_scope(scope);
    h.collect_fully();
    (0..10_000).for_each(|_| _ = h.int(0));
    list.set_len(2);
    assert_eq!(list.elt(1).ints(), [42]);
}

#[test]
fn an_allocation_that_cannot_be_met_is_an_error() {
    let h = Heap::new(Services::NONE);
    let failure = crate::guard::contain(|| Ok(h.vector(Type::Real, 1 << 50))).unwrap_err();
    assert!(failure.to_string().starts_with("cannot allocate vector of size"), "{failure}");
}
