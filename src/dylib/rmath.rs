//! The standalone Rmath library, in private copies that warn and fail as R does and draw from our generators.

use super::{Library, Linking};
use crate::guard::{Error, Result};
use crate::heap::Heap;
use crate::numeric::scalar;
use std::ffi::{CStr, c_char, c_int};
use std::sync::OnceLock;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "norm_rand", "bessel_i", "bessel_i_ex", "bessel_j", "bessel_j_ex", "bessel_k", "bessel_k_ex",
    "bessel_y", "bessel_y_ex", "beta", "lbeta", "choose", "lchoose", "gammafn", "lgammafn", "lgammafn_sign",
    "lgamma1p", "digamma", "trigamma", "tetragamma", "pentagamma", "psigamma", "dpsifn", "log1mexp", "log1pexp",
    "log1pmx", "logspace_add", "logspace_sub", "logspace_sum", "dbinom_raw", "dpois_raw", "pnorm_both",
    "dbeta", "pbeta", "qbeta", "rbeta", "dbinom", "pbinom", "qbinom", "rbinom", "dcauchy", "pcauchy", "qcauchy",
    "rcauchy", "dchisq", "pchisq", "qchisq", "rchisq", "dexp", "pexp", "qexp", "rexp", "df", "pf", "qf", "rf",
    "dgamma", "pgamma", "qgamma", "rgamma", "dgeom", "pgeom", "qgeom", "rgeom", "dhyper", "phyper", "qhyper", "rhyper",
    "dlnorm", "plnorm", "qlnorm", "rlnorm", "dlogis", "plogis", "qlogis", "rlogis", "dnbeta", "pnbeta", "qnbeta",
    "dnbinom", "pnbinom", "qnbinom", "rnbinom", "dnbinom_mu", "pnbinom_mu", "qnbinom_mu", "rnbinom_mu",
    "dnchisq", "pnchisq", "qnchisq", "rnchisq", "dnf", "pnf", "qnf", "dnorm4", "pnorm5", "qnorm5", "dnt", "pnt", "qnt",
    "dpois", "ppois", "qpois", "rpois", "dsignrank", "psignrank", "qsignrank", "rsignrank", "signrank_free",
    "dt", "pt", "qt", "rt", "ptukey", "qtukey", "dunif", "punif", "qunif", "dweibull", "pweibull", "qweibull",
    "rweibull", "dwilcox", "pwilcox", "qwilcox", "rwilcox", "wilcox_free", "rmultinom",
];

/// One of the library's symbols, found at compile time.
#[derive(Clone, Copy)]
pub struct Symbol(usize);

impl Symbol {
    /// `name` may have the prefix `Rf_`.
    pub const fn named(name: &str) -> Self {
        let name = match name.as_bytes() {
            [b'R', b'f', b'_', bare @ ..] | bare => bare,
        };
        let mut index = 0;
        while !NAMES[index].as_bytes().eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index)
    }
}

pub struct Rmath {
    addresses: [usize; NAMES.len()],
    _library: Library,
}

impl Rmath {
    /// A copy with its own static state, in which each of `generators` replaces the function of its name.
    pub fn open(generators: &[(&str, *const ())]) -> Result<Self> {
        let fixed = [
            ("__printf_chk", checked_warn as *const ()),
            ("printf", warn as *const ()),
            ("exit", fail as *const ()),
            ("R_pow", power as *const ()),
            ("R_pow_di", whole_power as *const ()),
        ];
        let replacement =
            |name: &str| fixed.iter().chain(generators).find(|bound| bound.0 == name).map(|bound| bound.1.addr());
        let bundled = super::stand_in::own_folder();
        let system = Library::system("libRmath.so.1".as_ref(), bundled.as_slice()).map_err(|cause| {
            error!("this needs the standalone Rmath library (on Debian, the package r-mathlib): {cause}")
        })?;
        let linking = Linking { private: Some(&replacement), own_functions_first: true, ..Linking::default() };
        let library = Library::open(&system.original(), linking)?;
        Ok(Self { addresses: std::array::from_fn(|i| library.symbol(NAMES[i]).unwrap_or(0)), _library: library })
    }

    /// The copy for functions that keep no state, which any thread may use.
    #[inline]
    pub fn shared() -> Result<&'static Self> {
        static SHARED_RMATH: OnceLock<Rmath> = OnceLock::new();
        SHARED_RMATH.get().map_or_else(|| Self::open(&[]).map(|opened| SHARED_RMATH.get_or_init(|| opened)), Ok)
    }

    #[inline]
    pub fn address(&self, symbol: Symbol) -> Result<usize> {
        match self.addresses[symbol.0] {
            0 => bail!("the installed libRmath has no '{}'", NAMES[symbol.0]),
            address => Ok(address),
        }
    }
}

/// Calls a function of an [`Rmath`], whose signature the caller vouches for.
macro_rules! call_rmath {
    ($library:expr, $name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {
        $library.address(const { $crate::dylib::rmath::Symbol::named(stringify!($name)) }).map(|address| {
            let function =
                // SAFETY: the signature is the one that Rmath.h gives this name.
                unsafe { std::mem::transmute::<usize, extern "C-unwind" fn($($type),*) -> $result>(address) };
            function($($argument),*)
        })
    };
}
pub(crate) use call_rmath;

macro_rules! real_functions {
    ($($name:ident($($argument:ident),*))*) => {$(
        pub fn $name(&self, $($argument: f64),*) -> Result<f64> {
            call_rmath!(self, $name($($argument: f64),*) -> f64)
        }
    )*};
}

impl Rmath {
    real_functions! {
        gammafn(x) lgammafn(x) digamma(x) trigamma(x) psigamma(x, deriv) beta(a, b) lbeta(a, b) choose(n, k)
        lchoose(n, k) bessel_i(x, nu, scaled) bessel_k(x, nu, scaled) bessel_j(x, nu) bessel_y(x, nu) norm_rand()
    }
}

/// The distributions whose functions keep no tables, by their number of parameters.
const FAMILIES: [&str; 2] =
    ["chisq exp geom pois t", "beta binom cauchy f gamma lnorm logis nbinom nbinom_mu norm unif weibull"];

/// A density, a distribution function, a quantile function or a variate.
#[derive(Clone, Copy)]
pub struct DistributionFunction {
    symbol: Symbol,
    /// It takes this many doubles, and then this many flags.
    reals: usize,
    flags: usize,
}

impl DistributionFunction {
    /// By a name such as `dnorm`.
    pub fn named(name: &str) -> Option<Self> {
        let (kind, family) = name.split_at_checked(1)?;
        let parameters = 1 + FAMILIES.iter().position(|names| names.split(' ').any(|known| known == family))?;
        let (reals, flags) = match kind {
            "d" => (1 + parameters, 1),
            "p" | "q" => (1 + parameters, 2),
            "r" => (parameters, 0),
            _ => return None,
        };
        // The names of the normal's functions end in their number of arguments.
        let name = if family == "norm" { format!("{name}{}", reals + flags) } else { name.to_owned() };
        Some(Self { symbol: Symbol(NAMES.iter().position(|&known| known == name)?), reals, flags })
    }

    pub fn arity(self) -> usize {
        self.reals + self.flags
    }

    #[inline]
    pub fn call(self, library: &Rmath, arguments: &[f64]) -> Result<f64> {
        let real = |index| arguments.get(index).copied().unwrap_or(f64::NAN);
        let flag = |index| real(self.reals + index) as c_int;
        // SAFETY: doubles and integers travel in separate registers, so this signature serves for each that has
        // fewer of either. None takes a pointer.
        let function = unsafe {
            std::mem::transmute::<usize, extern "C-unwind" fn(f64, f64, f64, c_int, c_int) -> f64>(
                library.address(self.symbol)?,
            )
        };
        Ok(function(real(0), real(1), real(2), flag(0), flag(1)))
    }
}

/// Stands in for `printf`. Words and doubles travel in separate registers, so passing on a few of each
/// passes on the arguments of any of the library's messages, in whatever order they come.
extern "C" fn warn(
    format: *const c_char,
    a: usize,
    b: usize,
    c: usize,
    w: f64,
    x: f64,
    y: f64,
    z: f64,
    v: f64,
) -> c_int {
    Heap::with_current(|current| {
        let mut buffer = [0u8; 512];
        // SAFETY: the format is the library's own, and `snprintf` keeps within the buffer.
        let length =
            unsafe { libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), format, a, b, c, w, x, y, z, v) };
        let message = CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy();
        if let Some(h) = current {
            h.warn(message.trim_end());
        }
        length
    })
}

#[allow(clippy::too_many_arguments, reason = "they stand for a variadic call's registers")]
extern "C" fn checked_warn(
    _level: c_int,
    format: *const c_char,
    a: usize,
    b: usize,
    c: usize,
    w: f64,
    x: f64,
    y: f64,
    z: f64,
    v: f64,
) -> c_int {
    warn(format, a, b, c, w, x, y, z, v)
}

/// Stands in for `exit`, and raises the last message. Unwinding the library's frames spares each call a guard.
extern "C-unwind" fn fail(_status: c_int) -> ! {
    let warning = Heap::with_current(|h| h.and_then(|h| h.take_warnings().pop()));
    Error::new(warning.map_or_else(|| "libRmath failed".into(), |warning| warning.message)).raise()
}

extern "C" fn power(x: f64, y: f64) -> f64 {
    scalar::power(x, y)
}

extern "C" fn whole_power(x: f64, exponent: c_int) -> f64 {
    scalar::whole_power(x, exponent)
}
