//! The symbols that the runtime itself uses. Each runtime has its own: see `Heap::sym` and `Sexp::is`.

macro_rules! known {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Known { $($variant),* }

        impl Known {
            pub const COUNT: usize = [$($name),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// The names that compiled code builds in. They come first.
            pub const SYNTAX: &[Self] = Self::ALL.split_at(Self::SetMember as usize + 1).0;

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

known! {
    Brace "{" Paren "(" If "if" For "for" While "while" Repeat "repeat" Break "break" Next "next" Return "return"
    Function "function" Switch "switch" Assign "<-" AssignEquals "=" AssignOuter "<<-" And "&&" Or "||" Not "!"
    Add "+" Subtract "-" Multiply "*" Divide "/" Power "^" Modulo "%%" FloorDivide "%/%"
    Equal "==" Unequal "!=" Less "<" Greater ">" AtMost "<=" AtLeast ">="
    Bracket "[" Bracket2 "[[" Dollar "$" SetElements "[<-" SetElement "[[<-" SetMember "$<-"

    Names "names" Dim "dim" Dimnames "dimnames" Class "class" Levels "levels" Tsp "tsp" RowNames "row.names"
    Comment "comment" Srcref "srcref" Package "package" Name "name" Dots "..." Value "value" Drop "drop" Exact "exact"
    Quote "quote" At "@" Colon ":" DoubleColon "::" TripleColon ":::" Tmp "*tmp*" Internal ".Internal"
    Generic ".Generic" DotClass ".Class" Method ".Method" Group ".Group" GenericEnv ".GenericDefEnv"
    LaterMethods ".S4_later" RandomSeed ".Random.seed" Namespace ".__NAMESPACE__." PackageName ".packageName"
    S3Table ".__S3MethodsTable__." OwnMethods "ownMethods" XData ".xData" Data ".Data" S3Class ".S3Class"
    GenericName "generic" Signature "signature" Slots "slots" Spec "spec" Srcfile "srcfile" Default "default"
    Ops "Ops" Math "Math" Summary "Summary" Complex "Complex" MatrixOps "matrixOps"
    RegisteredRoutine "registered native symbol" RoutineAddress "native symbol"
    X "X" Fun "FUN" I "i" Envir "envir" InnerFrames ".inner_frames"
}
