//! The graphics engine, under R's own drawing systems and devices.

use crate::support::{Scratch, assert_has, assert_transcript, project};

#[test]
fn parameters_and_coordinates_are_those_of_gnu_r() {
    assert_transcript("drawing");
}

#[test]
fn pages_are_those_of_gnu_r() {
    assert_transcript("pages");
}

#[test]
fn a_script_with_no_device_leaves_a_whole_file_even_if_it_fails() {
    let scratch = Scratch::new();
    scratch.fails(&["eval", "plot(1); stop('late')"]);
    assert_eq!(scratch.shell("tail -n 1 Rplots.pdf"), "%%EOF\n");
}

#[test]
fn each_device_writes_its_format() {
    let scratch = Scratch::new();
    for (device, mark) in [("postscript", "%!PS"), ("png", "PNG"), ("svg", "<?xml"), ("cairo_pdf", "%PDF")] {
        scratch.ok(&["eval", &format!("{device}('out'); plot(1, main = quote(alpha))")]);
        assert_has(&scratch.shell("head -c 8 out | tr -cd '[:print:]'"), mark);
    }
}

#[test]
fn what_is_missing_is_named() {
    let scratch = Scratch::new();
    assert_has(&scratch.fails(&["eval", "plot(1, family = 'HersheySerif')"]), "Hershey fonts");
    scratch.shell("rsub bundle stats -o plain 2>&1; rsub bundle stats --pictures -o full 2>&1");
    assert_has(&scratch.shell("env -i plain/bin/rsub eval 'png(); plot(1)' 2>&1 || true"), "--pictures");
    scratch.shell("env -i plain/bin/rsub eval 'plot(1)'; test -s Rplots.pdf");
    scratch.shell("env -i full/bin/rsub eval 'png(); plot(1)' 2>&1; test -s Rplot001.png");
}

#[test]
fn an_error_inside_a_device_leaves_it_usable() {
    let code = "library(grid); pdf(NULL)
        drawDetails.closing <- function(x, recording) dev.off()
        tile <- gpar(fill = pattern(grob(cl = 'closing')))
        cat(tryCatch(grid.rect(gp = tile), error = conditionMessage), '')
        invisible(dev.off()); pdf(NULL); grid.rect(); cat(dev.off())";
    assert_eq!(Scratch::new().ok(&["eval", code]), "cannot close a graphics device while it is drawing 1");
}

#[test]
fn a_device_built_against_our_headers_gets_shapes_cut_to_its_region() {
    let scratch = Scratch::new();
    scratch.build("log.c", &std::fs::read_to_string(project("tests/suite/logging_device.c")).unwrap());
    let code = "dyn.load('log.so'); invisible(.Call('open_log')); par(mar = rep(0, 4), xaxs = 'i', yaxs = 'i')
        plot.new(); segments(0.5, 0.5, 2, 0.5); text(c(0.5, 1), 0.5, c('in', 'out')); cat(names(dev.cur()), '')";
    assert_eq!(scratch.ok(&["eval", code]), "page\nline 50 50 100 50\ntext in 45 45\nlog closed\n");
}

#[test]
fn the_exports_that_the_libraries_of_r_4_2_do_not_call_work() {
    let scratch = Scratch::new();
    scratch.build("calls.c", &std::fs::read_to_string(project("tests/suite/engine_calls.c")).unwrap());
    let code = "dyn.load('calls.so'); pdf(NULL); dev.control('enable'); plot(1)
        axes <- structure(c(wght = 3), formatted = 'wght=3')
        font <- list(file = 'f', index = 1L, family = 'F', weight = 400, style = 2L, PSname = 'P', variations = axes)
        glyphs <- list(id = 1L, x = 2, y = 3, font = 4L, size = 5, colour = 6, rot = 7)
        cat(.Call('call_engine', list(glyphs = glyphs, fonts = font)))";
    assert_eq!(scratch.ok(&["eval", code]), "TRUE");
}

#[test]
fn a_package_can_be_the_first_to_need_colours() {
    let scratch = Scratch::new();
    let source = "#include <R_ext/GraphicsEngine.h>
        SEXP name(SEXP colour) { return mkString(col2name(RGBpar(colour, 0))); }";
    scratch.build("a.c", source);
    assert_eq!(scratch.ok(&["eval", "dyn.load('a.so'); cat(.Call('name', '#FF0000'))"]), "red");
}
