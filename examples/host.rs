//! Calls `stats::var`, and minimises a Rust closure with `stats::optimize`.

use rsub::{Error, Runtime};

fn main() -> Result<(), Error> {
    let rt = Runtime::new()?;
    let stats = rt.package("stats")?;

    let rates = rt.value([9.34, 8.50, 7.62, 6.93, 6.60])?;
    let variance = stats.function("var")?.call(&[("x", &rates)])?;
    println!("variance {:.5}", variance.doubles()?[0]);

    let objective = rt.function(|rt, args| rt.value((args[0].doubles()?[0] - 2.0).powi(2)))?;
    let fit = stats.function("optimize")?.call(&[("f", &objective), ("interval", &rt.value([0.0, 5.0])?)])?;
    println!("minimum at {:.3}", fit.member("minimum")?.doubles()?[0]);
    Ok(())
}
