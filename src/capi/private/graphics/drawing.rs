//! Shapes, images and the styles of lines.

use super::*;
use crate::graphics::raster::Image;
use crate::graphics::xspline::{Control, Ends};
use crate::graphics::{Device, Paint, styles};

fn image(pixels: InOut<rcolor>, columns: c_int, rows: c_int) -> Result<Image> {
    Image::new(pixels.elements(i64::from(columns.max(0)) * i64::from(rows)), columns as usize)
}

entry! {
    steady fn GEMode(rt, mode: c_int, device: pGEDevDesc) { Device::at(rt, device)?.set_mode(mode) }
    steady fn GENewPage(rt, gc: pGEcontext, device: pGEDevDesc) { Device::at(rt, device)?.new_page(gc.load()) }
    steady fn GESetClip(rt, x0: f64, y0: f64, x1: f64, y1: f64, device: pGEDevDesc) {
        Device::at(rt, device)?.set_clip([x0, y0], [x1, y1])
    }
    steady fn GELine(rt, x0: f64, y0: f64, x1: f64, y1: f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.line([x0, y0], [x1, y1], gc.load())
    }
    steady fn GEPolyline(rt, count: c_int, x: *mut f64, y: *mut f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.polyline(&points(count, x, y), gc.load())
    }
    steady fn GEPolygon(rt, count: c_int, x: *mut f64, y: *mut f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.polygon(&points(count, x, y), gc.load())
    }
    steady fn GERect(rt, x0: f64, y0: f64, x1: f64, y1: f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.rect([x0, y0], [x1, y1], gc.load())
    }
    steady fn GECircle(rt, x: f64, y: f64, radius: f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.circle([x, y], radius, gc.load())
    }
    steady fn GESymbol(rt, x: f64, y: f64, pch: c_int, size: f64, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.symbol(pch, [x, y], size, gc.load())
    }
    steady fn GEPath(
        rt,
        x: *mut f64,
        y: *mut f64,
        count: c_int,
        sizes: *mut c_int,
        winding: Rboolean,
        gc: pGEcontext,
        device: pGEDevDesc,
    ) {
        let sizes = sizes.elements(count).iter().map(|&size| size.max(0));
        let all = points(sizes.clone().sum(), x, y);
        let mut rest = &all[..];
        let rings: Vec<_> = sizes.filter_map(|size| rest.split_off(..size as usize)).collect();
        Device::at(rt, device)?.path(&rings, winding != 0, gc.load())
    }
    steady fn GEXspline(
        rt,
        count: c_int,
        x: *mut f64,
        y: *mut f64,
        shapes: *mut f64,
        is_open: Rboolean,
        repeats_ends: Rboolean,
        draws: Rboolean,
        gc: pGEcontext,
        device: pGEDevDesc,
    ) -> SEXP {
        let controls = points(count, x, y).into_iter().zip(shapes.elements(count));
        let controls: Vec<_> = controls.map(|(point, &shape)| Control { point, shape }).collect();
        let ends = match (is_open, repeats_ends) {
            (0, _) => Ends::Closed,
            (_, 0) => Ends::Loose,
            _ => Ends::Repeated,
        };
        let curve = Device::at(rt, device)?.xspline(&controls, ends, (draws != 0).then(|| gc.load()))?;
        let [x, y] = [0, 1].map(|axis| rt.heap.reals(curve.iter().map(|point| point[axis])));
        Ok(if curve.len() > 1 { rt.heap.named_list(&[("x", x), ("y", y)]) } else { Sexp::NIL })
    }

    steady fn GEStroke(rt, path: SEXP, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.paint(path, Paint::Stroke, gc.load())
    }
    steady fn GEFill(rt, path: SEXP, rule: c_int, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.paint(path, Paint::Fill(rule), gc.load())
    }
    steady fn GEFillStroke(rt, path: SEXP, rule: c_int, gc: pGEcontext, device: pGEDevDesc) {
        Device::at(rt, device)?.paint(path, Paint::FillStroke(rule), gc.load())
    }

    steady fn GERaster(
        rt,
        pixels: *mut rcolor,
        columns: c_int,
        rows: c_int,
        x: f64,
        y: f64,
        width: f64,
        height: f64,
        angle: f64,
        interpolates: Rboolean,
        gc: pGEcontext,
        device: pGEDevDesc,
    ) {
        let frame = [[x, y], [width, height]];
        Device::at(rt, device)?.raster(image(pixels, columns, rows)?, frame, angle, interpolates != 0, gc.load())
    }
    steady fn GECap(rt, device: pGEDevDesc) -> SEXP { Device::at(rt, device)?.capture() }
    leaf fn R_GE_rasterScale(
        pixels: *mut rcolor,
        columns: c_int,
        rows: c_int,
        target: *mut rcolor,
        new_columns: c_int,
        new_rows: c_int,
    ) {
        let size = [new_columns, new_rows].map(|count| count.max(0) as usize);
        image(pixels, columns, rows).map(|image| image.scale(target.elements_mut(size[0] * size[1]), size))
    }
    leaf fn R_GE_rasterInterpolate(
        pixels: *mut rcolor,
        columns: c_int,
        rows: c_int,
        target: *mut rcolor,
        new_columns: c_int,
        new_rows: c_int,
    ) {
        let size = [new_columns, new_rows].map(|count| count.max(0) as usize);
        image(pixels, columns, rows).map(|image| image.interpolate(target.elements_mut(size[0] * size[1]), size))
    }

    leaf fn GE_LTYpar(values: SEXP, index: c_int) -> c_uint { Ok(styles::line_type(values, index as usize)? as c_uint) }
    leaf fn GE_LENDpar(values: SEXP, index: c_int) -> c_int { styles::LINE_END.code(values, index as usize) }
    leaf fn GE_LJOINpar(values: SEXP, index: c_int) -> c_int { styles::LINE_JOIN.code(values, index as usize) }
    fn GE_LTYget(rt, code: c_uint) -> SEXP { Ok(rt.heap.string(&styles::line_type_name(code as c_int))) }
    fn GE_LENDget(rt, code: c_int) -> SEXP { Ok(rt.heap.string(styles::LINE_END.word(code)?)) }
    fn GE_LJOINget(rt, code: c_int) -> SEXP { Ok(rt.heap.string(styles::LINE_JOIN.word(code)?)) }
}
