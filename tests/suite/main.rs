//! Tests of the command and the libraries as users have them. `make test` fetches the packages that they need.

mod audit;
mod batch;
mod bundle;
mod call;
mod checking;
mod conformance;
mod data;
mod distribution;
mod embedding;
mod fuzz;
mod get;
mod harness;
mod install;
mod isolation;
mod loading;
mod manual;
mod namespaces;
mod native;
mod numerics;
mod porting;
mod releases;
mod resources;
mod run;
mod s4;
mod streams;
mod support;
