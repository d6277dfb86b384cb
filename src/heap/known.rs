//! The symbols that the runtime itself uses. Each runtime has its own: see `Heap::sym` and `Sexp::is`.

macro_rules! known {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Known { $($variant),* }

        impl Known {
            pub const COUNT: usize = [$($name),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

known! {
    Names "names" Dim "dim" Dimnames "dimnames" Class "class" Levels "levels" Tsp "tsp" RowNames "row.names"
    Comment "comment" Srcref "srcref" Package "package" Name "name" Dots "..." Value "value" Drop "drop" Exact "exact"
    Quote "quote" Function "function" Brace "{" Paren "(" Bracket "[" Bracket2 "[[" Dollar "$" At "@" Colon ":"
    DoubleColon "::" TripleColon ":::" Assign "<-" Tmp "*tmp*" Internal ".Internal" Generic ".Generic"
    DotClass ".Class" Method ".Method" RandomSeed ".Random.seed" Namespace ".__NAMESPACE__."
    S3Table ".__S3MethodsTable__." OwnMethods "ownMethods" XData ".xData" Data ".Data" S3Class ".S3Class"
    Spec "spec" Srcfile "srcfile"
    Default "default"
}
