model <- glm(am ~ wt + hp, binomial, mtcars)

#* The chance that each car has a manual gearbox.
#* @post /score
function(req) predict(model, req$body, type = "response")
