# The functions of `parallel` that fork, its random streams and its count of cores.

.for.parallel <- list(
    mclapply = .mclapply,
    pvec = function(
        v,
        FUN,
        ...,
        mc.set.seed = TRUE,
        mc.silent = FALSE,
        mc.cores = getOption("mc.cores", 2L),
        mc.cleanup = TRUE
    ) {
        if (!is.vector(v)) {
            stop("'v' must be a vector")
        }
        FUN <- match.fun(FUN)
        cores <- min(.core_count(mc.cores), length(v))
        if (cores < 2L) {
            return(FUN(v, ...))
        }
        sizes <- length(v) %/% cores + (seq_len(cores) <= length(v) %% cores)
        parts <- .mclapply(
            unname(split(v, rep(seq_len(cores), sizes))),
            function(part) FUN(part, ...),
            mc.set.seed = mc.set.seed,
            mc.silent = mc.silent,
            mc.cores = cores,
            mc.cleanup = mc.cleanup
        )
        result <- do.call(c, parts)
        if (length(result) != length(v)) {
            warning("some results may be missing, folded or caused an error")
        }
        result
    },
    nextRNGStream = function(seed) .skip_ahead(seed, .STREAM_JUMP),
    nextRNGSubStream = function(seed) .skip_ahead(seed, .SUBSTREAM_JUMP),
    # The package's own function would start three processes to count.
    detectCores = function(all.tests = FALSE, logical = TRUE) {
        if (all.tests || !logical || !file.exists("/proc/cpuinfo")) {
            return(asNamespace("parallel")$.own.detectCores(all.tests, logical))
        }
        sum(startsWith(readLines("/proc/cpuinfo"), "processor"))
    },
    isChild = function() .is_forked(),
    mcfork = function(estranged = FALSE) {
        fork <- asNamespace("parallel")$.own.mcfork
        force(estranged)
        process <- .when_forks_are_safe(function() fork(estranged))
        if (inherits(process, "masterProcess")) {
            .enter_fork(estranged)
        }
        process
    }
)

.core_count <- function(cores) {
    cores <- as.integer(cores)
    if (length(cores) != 1L || is.na(cores) || cores < 1L) {
        stop("'mc.cores' must be >= 1", call. = FALSE)
    }
    cores
}

.mclapply <- function(
    X,
    FUN,
    ...,
    mc.preschedule = TRUE,
    mc.set.seed = TRUE,
    mc.silent = FALSE,
    mc.cores = getOption("mc.cores", 2L),
    mc.cleanup = TRUE,
    mc.allow.recursive = TRUE,
    affinity.list = NULL
) {
    if (!is.null(affinity.list) || !isTRUE(mc.cleanup)) {
        return(asNamespace("parallel")$.own.mclapply(
            X,
            FUN,
            ...,
            mc.preschedule = mc.preschedule,
            mc.set.seed = mc.set.seed,
            mc.silent = mc.silent,
            mc.cores = mc.cores,
            mc.cleanup = mc.cleanup,
            mc.allow.recursive = mc.allow.recursive,
            affinity.list = affinity.list
        ))
    }
    FUN <- match.fun(FUN)
    cores <- min(.core_count(mc.cores), length(X))
    if (cores < 2L || (.is_forked() && !isTRUE(mc.allow.recursive))) {
        return(lapply(X, FUN, ...))
    }
    if (!is.vector(X) || is.object(X)) {
        X <- as.list(X)
    }
    # Elements are dealt to the children like cards, or else each has a child to itself.
    shares <- if (mc.preschedule) split(seq_along(X), rep_len(seq_len(cores), length(X))) else seq_along(X)
    seeds <- if (mc.set.seed) .child_seeds(length(shares))
    job <- function(child) {
        if (!is.null(seeds)) {
            assign(".Random.seed", seeds[[child]], envir = globalenv())
        } else if (mc.set.seed) {
            set.seed(NULL)
        }
        serialize(try(lapply(X[shares[[child]]], FUN, ...), silent = TRUE), NULL, xdr = FALSE)
    }
    answers <- .fork_each(length(shares), job, cores, mc.silent)
    answers <- lapply(answers, function(bytes) if (!is.null(bytes)) unserialize(bytes))
    results <- vector("list", length(X))
    names(results) <- names(X)
    for (child in seq_along(shares)) {
        answer <- answers[[child]]
        results[shares[[child]]] <- if (is.list(answer)) answer else list(answer)
    }
    for (complaint in .child_complaints(answers, mc.preschedule)) {
        warning(complaint)
    }
    results
}

.child_complaints <- function(answers, is_prescheduled) {
    lost <- which(vapply(answers, is.null, NA))
    failed <- which(vapply(answers, is.character, NA))
    scheduled <- function(which, one, several) {
        text <- ngettext(
            length(which),
            "scheduled core %s %s, all values of the job will be affected",
            "scheduled cores %s %s, all values of the jobs will be affected"
        )
        if (length(which)) sprintf(text, toString(which), ngettext(length(which), one, several))
    }
    if (!is_prescheduled) {
        calls <- ngettext(length(lost), "call did not deliver a result", "calls did not deliver results")
        c(
            if (length(lost)) paste(length(lost), "parallel function", calls),
            if (length(failed)) paste(length(failed), "function calls resulted in an error")
        )
    } else if (length(failed) == length(answers)) {
        "all scheduled cores encountered errors in user code"
    } else {
        c(
            scheduled(lost, "did not deliver a result", "did not deliver results"),
            scheduled(failed, "encountered error in user code", "encountered errors in user code")
        )
    }
}

# With L'Ecuyer's generator, the streams that follow the caller's. Other generators have no streams.
.child_seeds <- function(count) {
    if (RNGkind()[[1L]] != "L'Ecuyer-CMRG") {
        return(NULL)
    }
    if (!exists(".Random.seed", envir = globalenv(), inherits = FALSE)) {
        set.seed(NULL)
    }
    # `mcparallel` goes on from the last of them.
    home <- asNamespace("parallel")
    home$mc.reset.stream()
    lapply(seq_len(count), function(child) {
        home$mc.advance.stream()
        home$RNGenv$LEcuyer.seed
    })
}

# Streams are 2^127 draws apart, and substreams 2^76. These are those powers of the step matrices of the two
# components of L'Ecuyer's MRG32k3a, by columns (L'Ecuyer, Simard, Chen and Kelton, 2002).
.STREAM_JUMP <- list(
    c(2427906178, 226153695, 1988835001, 3580155704, 1230515664, 986791581, 949770784, 3580155704, 1230515664),
    c(1464411153, 32183930, 2824425944, 277697599, 1464411153, 32183930, 1610723613, 1022607788, 2093834863)
)
.SUBSTREAM_JUMP <- list(
    c(82758667, 3672831523, 3672091415, 1871391091, 69195019, 3528743235, 4127413238, 1871391091, 69195019),
    c(1511326704, 4292754251, 3859662829, 3759209742, 1511326704, 4292754251, 1610795712, 3889917532, 3708466080)
)
.skip_ahead <- function(seed, jump) {
    if (!is.integer(seed) || length(seed) != 7L || seed[1L] %% 100L != 7L) {
        stop("invalid value of 'seed'", call. = FALSE)
    }
    advance <- function(state, factors, modulus) {
        state <- rep(state %% 2^32, each = 3L)
        # Splitting one factor keeps each product exact.
        terms <- (((factors %/% 65536) * state) %% modulus * 65536 + (factors %% 65536) * state) %% modulus
        (terms[1:3] + terms[4:6] + terms[7:9]) %% modulus
    }
    state <- c(advance(seed[2:4], jump[[1L]], 4294967087), advance(seed[5:7], jump[[2L]], 4294944443))
    c(seed[1L], as.integer(state - 2^32 * (state >= 2^31)))
}
