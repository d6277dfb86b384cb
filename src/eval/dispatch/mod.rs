//! Choosing and calling methods, S3 and S4. Every caller asks here, and shares what has been worked out.

mod cache;
mod internal;
mod lookup;
mod next_method;
mod s3;
mod s4;

pub use cache::Methods;
pub use internal::on_values;
pub(super) use internal::{as_length, from_builtin, lacks_method, may_dispatch, recalled_method_of_builtin};
pub use lookup::{classes, find_method};
pub use next_method::next_method;
pub(super) use s3::recalled_method;
pub use s3::{use_method, variable};
pub(super) use s4::{S4Site, recalled_s4_method, recalled_s4_method_of_builtin};
pub use s4::{call_s4_method, standard_generic};
