<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Once;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;

/**
 * Whether a value equals one of the candidates that are written out.
 *
 * @internal
 */
final class IsIn extends Shorthand implements Infix
{
    /** @param list<ScalarFunction> $candidates */
    private function __construct(
        private readonly ScalarFunction $value,
        private readonly array $candidates,
    ) {
        $this->nest();
    }

    /** @param ScalarFunction|array<array-key, mixed> $haystack */
    public static function of(ScalarFunction $value, ScalarFunction|array $haystack): self|InList
    {
        if ($haystack instanceof Literal && is_array($haystack->value)) {
            $haystack = $haystack->value;
        }

        return (
            is_array($haystack)
                ? new self($value, array_map(Expressions::of(...), array_values($haystack)))
                : new InList($value, $haystack)
        );
    }

    /** Literals go into one set for each type that the value is compared as. */
    public function settle(): ScalarFunction
    {
        $value = Once::of($this->value);
        $operands = [];
        $members = [];
        $comparisons = [];

        foreach ($this->candidates as $candidate) {
            $isMixed = Coercion::wouldRound($value, $candidate);
            [$left, $right] = $isMixed
                ? [$value, $candidate]
                : Coercion::forComparison($value, $candidate, ordering: false);
            $type = Expressions::type($left);

            if ($isMixed || !$right instanceof Literal) {
                $comparisons[] = new Comparison(ComparisonOperator::equals, $left, $right);
                continue;
            }

            $name = $type->toString();
            $operands[$name] ??= $left;
            $members[$name][] = $right->physical;
        }

        $sets = array_map(InSet::of(...), array_values($operands), array_values($members));
        $tests = [...$sets, ...$comparisons];

        return count($tests) > 1 ? new Any(...$tests) : $tests[0] ?? InSet::of($value, []);
    }

    public function children(): array
    {
        return [$this->value, ...$this->candidates];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], array_slice($children, 1));
    }

    public function toString(): string
    {
        return (
            Expressions::printOperand($this->value)
            . ' IN ('
            . implode(', ', array_map(Expressions::print(...), $this->candidates))
            . ')'
        );
    }
}
