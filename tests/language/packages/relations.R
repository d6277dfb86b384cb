library(methods)
refused <- function(code) inherits(try(code, silent = TRUE), "try-error")

# Slots keep their classes, and definitions go where they are told.
home <- new.env()
setClass("Len", contains = "numeric", representation(unit = "character"), prototype(unit = "m"), where = home)
print(exists(".__C__Len", home, inherits = FALSE))
x <- new("Len", c(1, 4, 9))
print(c(refused(x@unit <- 1), refused(slot(x, "unit") <- 1), refused(setClass("Bad", contains = "Len", slots = c(unit = "list")))))

# Groups, R's and one's own.
setMethod("Compare", c("Len", "ANY"), function(e1, e2) callNextMethod(e1@.Data, e2))
setMethod("Arith", c("Len", "Len"), function(e1, e2) callNextMethod())
print(x > 2)
print((x + x)@.Data)
invisible(setGroupGeneric("Measure", function(x) NULL))
invisible(setGeneric("girth", function(x) standardGeneric("girth"), group = "Measure"))
setMethod("Measure", "Len", function(x) c(.Generic))
print(girth(x))
print(getGroupMembers("Measure"))

# Explicit and conditional inheritance.
setClass("Celsius", representation(degrees = "numeric"))
setClass("Kelvin", representation(k = "numeric"))
setClass("Indoor", contains = "Celsius")
setIs("Celsius", "Kelvin", coerce = function(from) new("Kelvin", k = from@degrees + 273),
      replace = function(from, value) initialize(from, degrees = value@k - 273))
invisible(setGeneric("heat", function(x, y) standardGeneric("heat")))
setMethod("heat", "Kelvin", function(x, y) x@k)
setMethod("heat", c("numeric", "Len"), function(x, y) 0)
room <- new("Indoor", degrees = 20)
print(c(heat(room), as(room, "Kelvin")@k))
as(room, "Kelvin") <- new("Kelvin", k = 300)
print(room@degrees)
setClass("Frozen")
setIs("Kelvin", "Frozen", test = function(object) object@k < 273, replace = function(from, value) value)
print(c(is(new("Kelvin", k = 1), "Frozen"), is(new("Kelvin", k = 300), "Frozen")))
showMethods("heat", inherited = FALSE)
print(names(findMethods("heat")))
print(c(removeMethod("heat", "Kelvin"), hasMethod("heat", "Kelvin"), removeGeneric("heat"), exists("heat")))

setOldClass(c("label", "character"))
invisible(setGeneric("size", function(x) standardGeneric("size"), valueClass = "numeric"))
setMethod("size", "label", function(x) nchar(unclass(x)))
setMethod("size", "list", function(x) "many")
print(size(structure("abc", class = c("label", "character"))))
print(refused(size(list())))

# Vectors lend their names to the rows of a sparse matrix.
v <- 7:8
print(dimnames(rbind(v, Matrix::Diagonal(2), w = 0, 1)))

# Inherited fields come first.
Base <- setRefClass("Base", fields = list(z = "numeric", a = "ANY"))
Child <- setRefClass("Child", contains = "Base", fields = list(y = "list", a = "numeric"))
print(Child$fields())
Child$accessors("z")
child <- Child(z = 1)
child$setZ(2)
print(child$getZ())
child$import(Base(z = 5, a = 1))
print(child$z)

# The generics that base functions imply, and the S3 part of an object.
invisible(setGeneric("toeplitz"))
print(names(formals(toeplitz)))
print(getGeneric("+")@signature)
setClass("Sheet", contains = "data.frame", slots = c(title = "character"))
sheet <- new("Sheet", data.frame(a = 1:3), title = "t")
sheet
print(sheet[2:3, , drop = FALSE])
print(identical(S3Part(sheet), as(sheet, "data.frame")))
print(c(canCoerce(diag(2), "numeric"), refused(new("Celsius", 1))))
print(c(class(asS4(sheet, FALSE)), class(asS4(x, FALSE)), refused(asS4(room, FALSE)), isS4(asS4(room, FALSE, 2))))
print(grep("Len", suppressWarnings(utils::methods("Arith")), value = TRUE))

# A member of a group may have more arguments than the group's methods.
trunc.Celsius <- function(x, units) units
print(c(trunc(room, "days"), log(x, 2)@.Data[2]))

# "ANY" is one step beyond the farthest ancestor, and a tie goes to the method with an exact match.
setClass("Level2", representation(v = "numeric"))
setClass("Level1", contains = "Level2")
setClass("Level0", contains = "Level1")
chosen <- function(first, second) {
  suppressMessages(capture.output({
    setGeneric("nearest", function(a, b) standardGeneric("nearest"))
    setMethod("nearest", first, function(a, b) "first")
    setMethod("nearest", second, function(a, b) "second")
    answer <- nearest(new("Level0"), new("Level0"))
    removeMethod("nearest", first)
    removeMethod("nearest", second)
  }))
  answer
}
chosen(c("Level2", "Level1"), c("Level0", "ANY"))
chosen(c("Level1", "Level1"), c("Level0", "ANY"))
chosen(c("Level1", "Level1"), c("Level2", "Level0"))
setClass("Metre", representation(x = "numeric"))
setAs("Metre", "character", function(from) "m")
showMethods("coerce", classes = "Metre")

# The part for a virtual class is that of the last class on the way to it that can have objects.
setClass("Vessel", representation("VIRTUAL", name = "character"))
setClass("Boat", contains = "Vessel", representation(oars = "numeric"))
setClass("Sailing", contains = "Boat", representation("VIRTUAL"))
setClass("Sloop", contains = "Sailing", representation(sails = "numeric"))
setClass("Racer", contains = "Sloop")
setClassUnion("BoatOrNULL", c("Boat", "NULL"))
for (to in c("Vessel", "Sailing", "BoatOrNULL")) {
  racer <- new("Racer", oars = 2)
  cat(to, class(as(racer, to)), class(as(racer, to, strict = FALSE)), as(racer, to)@oars, "\n")
}
setGeneric("launch", function(x) standardGeneric("launch"))
showMethods("launch")
