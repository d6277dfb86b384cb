//! Gauss-Kronrod rules on one interval.

#![allow(clippy::excessive_precision, reason = "the nodes and weights are as published")]

use crate::guard::Result;

/// Replaces each point by the function's value there.
pub type Integrand<'a> = &'a dyn Fn(&mut [f64]) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub area: f64,
    pub error: f64,
    /// The integral of the absolute value.
    pub magnitude: f64,
    /// The integral of the absolute deviation from the mean.
    pub variation: f64,
}

/// Each entry is a node with its Kronrod and Gauss weights. The last is the centre.
pub struct Rule {
    nodes: &'static [[f64; 3]],
    /// The order in which pairs of nodes are evaluated and summed.
    order: &'static [usize],
}

pub const POINTS_21: Rule = Rule {
    nodes: &[
        [0.995657163025808080735527280689003, 0.011694638867371874278064396062192, 0.0],
        [0.973906528517171720077964012084452, 0.03255816230796472747881897245939, 0.066671344308688137593568809893332],
        [0.930157491355708226001207180059508, 0.05475589657435199603138130024458, 0.0],
        [0.865063366688984510732096688423493, 0.07503967481091995276704314091619, 0.149451349150580593145776339657697],
        [0.780817726586416897063717578345042, 0.093125454583697605535065465083366, 0.0],
        [0.679409568299024406234327365114874, 0.109387158802297641899210590325805, 0.219086362515982043995534934228163],
        [0.562757134668604683339000099272694, 0.123491976262065851077958109831074, 0.0],
        [0.433395394129247190799265943165784, 0.134709217311473325928054001771707, 0.269266719309996355091226921569469],
        [0.294392862701460198131126603103866, 0.142775938577060080797094273138717, 0.0],
        [0.14887433898163121088482600112972, 0.147739104901338491374841515972068, 0.295524224714752870173892994651338],
        [0.0, 0.149445554002916905664936468389821, 0.0],
    ],
    order: &[1, 3, 5, 7, 9, 0, 2, 4, 6, 8],
};

pub const POINTS_15: Rule = Rule {
    nodes: &[
        [0.991455371120812639206854697526329, 0.02293532201052922496373200805897, 0.0],
        [0.949107912342758524526189684047851, 0.063092092629978553290700663189204, 0.129484966168869693270611432679082],
        [0.864864423359769072789712788640926, 0.104790010322250183839876322541518, 0.0],
        [0.741531185599394439863864773280788, 0.140653259715525918745189590510238, 0.27970539148927666790146777142378],
        [0.58608723546769113029414483825873, 0.16900472663926790282658342659855, 0.0],
        [0.405845151377397166906606412076961, 0.190350578064785409913256402421014, 0.381830050505118944950369775488975],
        [0.207784955007898467600689403773245, 0.204432940075298892414161999234649, 0.0],
        [0.0, 0.209482141084727828012999174891714, 0.417959183673469387755102040816327],
    ],
    order: &[0, 1, 2, 3, 4, 5, 6],
};

impl Rule {
    pub fn points(&self) -> usize {
        2 * self.order.len() + 1
    }

    pub fn apply(&self, f: Integrand, from: f64, to: f64) -> Result<Estimate> {
        let (centre, half) = (0.5 * (from + to), 0.5 * (to - from));
        let offsets = self.order.iter().map(|&k| half * self.nodes[k][0]);
        let mut values: Vec<f64> = [centre].into_iter().chain(offsets.flat_map(|d| [centre - d, centre + d])).collect();
        f(&mut values)?;
        let [_, centre_weight, centre_gauss] = self.nodes[self.order.len()];
        let mut pairs: Vec<(usize, &[f64])> = self.order.iter().copied().zip(values[1..].chunks(2)).collect();
        let (mut kronrod, mut gauss) = (centre_weight * values[0], centre_gauss * values[0]);
        let mut magnitude = kronrod.abs();
        for &(k, pair) in &pairs {
            kronrod += self.nodes[k][1] * (pair[0] + pair[1]);
            gauss += self.nodes[k][2] * (pair[0] + pair[1]);
            magnitude += self.nodes[k][1] * (pair[0].abs() + pair[1].abs());
        }
        pairs.sort_by_key(|&(k, _)| k);
        let deviation = |value: f64| (value - 0.5 * kronrod).abs();
        let variation = pairs.iter().fold(centre_weight * deviation(values[0]), |sum, &(k, pair)| {
            sum + self.nodes[k][1] * (deviation(pair[0]) + deviation(pair[1]))
        });
        let (magnitude, variation) = (magnitude * half.abs(), variation * half.abs());
        let mut error = ((kronrod - gauss) * half).abs();
        if variation != 0.0 && error != 0.0 {
            error = variation * (error * 200.0 / variation).powf(1.5).min(1.0);
        }
        if magnitude > f64::MIN_POSITIVE / (50.0 * f64::EPSILON) {
            error = error.max(50.0 * f64::EPSILON * magnitude);
        }
        Ok(Estimate { area: kronrod * half, error, magnitude, variation })
    }
}
