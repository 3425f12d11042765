<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Closure;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Once;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;
use Flow\ETL\Values\Schema\ColumnKind;

/**
 * Whether a value equals one of the candidates that are written out.
 *
 * @internal
 */
final class IsIn extends Shorthand implements Infix
{
    private const SMALL = 2 ** 53;

    /**
     * @param list<mixed> $candidates as they were given. Numbers and text stay plain values, since there may be very many.
     * @param array<int, ScalarFunction> $operands all the others, by position
     */
    private function __construct(
        private readonly ScalarFunction $value,
        private readonly array $candidates,
        private readonly array $operands,
    ) {
        $this->nest();
    }

    /** @param ScalarFunction|array<array-key, mixed> $haystack */
    public static function of(ScalarFunction $value, ScalarFunction|array $haystack): self|InList
    {
        if ($haystack instanceof Literal && is_array($haystack->value)) {
            $haystack = $haystack->value;
        }

        if (!is_array($haystack)) {
            return new InList($value, $haystack);
        }

        $candidates = array_values($haystack);
        $others = array_filter(
            $candidates,
            static fn(mixed $candidate): bool => !is_scalar($candidate) || is_bool($candidate),
        );

        return new self($value, $candidates, array_map(Expressions::of(...), $others));
    }

    /** Literals go into one set for each type that the value is compared as. */
    public function settle(): ScalarFunction
    {
        $value = Once::of($this->value);
        [$operands, $members, $comparisons, $known] = [[], [], [], []];

        /** @var mixed $plain */
        foreach ($this->candidates as $position => $plain) {
            $class = self::classOf($plain);

            if (isset($known[$class])) {
                $members[$known[$class][0]][] = $known[$class][1]($plain);

                continue;
            }

            $candidate = $this->operands[$position] ?? (new Literal($plain))->settle();
            $isMixed = Coercion::wouldRound($value, $candidate);
            [$left, $right] = $isMixed
                ? [$value, $candidate]
                : Coercion::forComparison($value, $candidate, ordering: false);

            if ($isMixed || !$right instanceof Literal) {
                $comparisons[] = new Comparison(ComparisonOperator::equals, $left, $right);

                continue;
            }

            $name = Expressions::type($left)->toString();
            $operands[$name] ??= $left;
            $members[$name][] = $right->physical;
            $convert = self::conversion($class, Expressions::kind($value), Expressions::kind($right));

            if ($convert !== null) {
                $known[$class] = [$name, $convert];
            }
        }

        $sets = array_map(InSet::of(...), array_values($operands), array_values($members));
        $tests = [...$sets, ...$comparisons];

        return count($tests) > 1 ? new Any(...$tests) : $tests[0] ?? InSet::of($value, []);
    }

    public function children(): array
    {
        return [$this->value, ...$this->operands];
    }

    public function withChildren(array $children): static
    {
        return new self(
            $children[0],
            $this->candidates,
            array_combine(array_keys($this->operands), array_slice($children, 1)),
        );
    }

    public function toString(): string
    {
        $printed = array_map(
            static fn(mixed $candidate): string => Expressions::print(Expressions::of($candidate)),
            array_replace($this->candidates, $this->operands),
        );

        return Expressions::printOperand($this->value) . ' IN (' . implode(', ', $printed) . ')';
    }

    /** A small number is one that a float tells from its neighbours. */
    private static function classOf(mixed $plain): string
    {
        return match (true) {
            is_int($plain) => $plain > -self::SMALL && $plain < self::SMALL ? 'small integer' : 'integer',
            is_float($plain) => abs($plain) < self::SMALL ? 'small float' : 'float',
            is_string($plain) => (string) (int) $plain === $plain ? 'digits' : 'text',
            default => 'other',
        };
    }

    /**
     * Where all the values of a class are compared alike, the first one stands for the rest.
     *
     * @param ColumnKind $value that of the value that is looked up
     * @param ColumnKind $member what the first one became
     * @return ?Closure(mixed): (int|float|string) null if each has to be judged by itself
     */
    private static function conversion(string $class, ColumnKind $value, ColumnKind $member): ?Closure
    {
        return match ([$class, $member]) {
            ['small integer', ColumnKind::Integer],
            ['integer', ColumnKind::Integer],
            ['digits', ColumnKind::Integer],
                => intval(...),
            ['small integer', ColumnKind::Float] => floatval(...),
            // Beside a decimal, a float is read as one if its own digits allow.
            ['small float', ColumnKind::Float], ['float', ColumnKind::Float] => $value === ColumnKind::Decimal
                ? null
                : floatval(...),
            ['small integer', ColumnKind::Decimal], ['integer', ColumnKind::Decimal] => strval(...),
            ['digits', ColumnKind::String], ['text', ColumnKind::String] => strval(...),
            default => null,
        };
    }
}
