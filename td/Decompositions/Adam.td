// Optimizers that keep moving averages of the gradient and of its square.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

defvar FirstMoment = [
  (Sub:$rate1 (Scalar<1>:$one $grad), $beta1),
  (Add:$m_t (Read:$m_0 $m), (Mul (Sub $grad, $m_0), $rate1)),
  (Store $m, $m_t)];

defvar BothMoments = FirstMoment # [
  (Add:$v_t (Read:$v_0 $v), (Mul (Sub (Square $grad), $v_0), (Sub $one, $beta2))),
  (Store $v, $v_t),
  (Div:$alpha (Mul $lr, (Sqrt (Sub $one, $beta2_power))), (Sub $one, $beta1_power))];

class Adam<bit nesterov, dag direction> : Update<TF_ResourceApplyAdamOp, (AllRows), BothMoments #
  [(Store $var, (Sub (Read $var), (Div (Mul direction, $alpha), (Add (Sqrt $v_t), $epsilon))))],
  [(Is<nesterov> $use_nesterov), ModerateIfComplex]>;

def ApplyAdam : Adam<false, (Just $m_t)>;
def ApplyAdamNesterov : Adam<true, (Add (Mul $grad, $rate1), (Mul $beta1, $m_t))>;

defvar DropsNaN = "the kernel's maximum drops a NaN, which tf.Maximum keeps";

def ApplyAdamWithAmsgrad : Update<TF_ResourceApplyAdamWithAmsgradOp, (AllRows), BothMoments #
  [(Store $vhat, (Max:$vhat_t (Read $vhat), $v_t)),
   (Store $var, (Sub (Read $var), (Div (Mul $m_t, $alpha), (Add (Sqrt $vhat_t), $epsilon))))],
  [(Moderate<2, DropsNaN # ", and an overflow can make one"> $grad, $v, $beta2)]>;

def ApplyAdaMax : Update<TF_ResourceApplyAdaMaxOp, (AllRows), FirstMoment #
  [(Store $v, (Max:$v_t (Mul $beta2, (Read $v)), (Abs $grad))),
   (Store $var, (Sub (Read $var), (Mul (Div $lr, (Sub $one, $beta1_power)),
                                       (Div $m_t, (Add $v_t, $epsilon)))))],
  [(NotNaN<DropsNaN> $grad),
   (Within<"1e-300", "inf", "the two maxima may give zeros of different signs to divide by">
        $epsilon)]>;
