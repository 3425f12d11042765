<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\LongDivision;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Preview;
use Flow\Types\Value\RoundingRule;

/**
 * `divide()` with a scale: the digits are divided and rounded exactly. Decimals give a decimal if the scale is a
 * constant, and anything else the nearest float.
 *
 * @internal
 */
final class RoundedDivision extends BuiltinFunction
{
    private const LARGEST_SCALE = 300;

    public function __construct(
        private readonly ScalarFunction $dividend,
        private readonly ScalarFunction $divisor,
        private readonly ScalarFunction $scale,
        private readonly ?RoundingRule $rounding,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $dividend = DecimalLiterals::beside($this->dividend, $this->divisor);
        $divisor = DecimalLiterals::beside($this->divisor, $dividend);

        return Coercion::numberKind('divide()', $this->scale) === ColumnKind::Integer
            ? new self(
                Parameter::number->accept('divide()', $dividend),
                Parameter::number->accept('divide()', $divisor),
                $this->scale,
                $this->rounding,
            )
            : throw TypeErrors::operand('divide()', 'an integer scale', $this->scale);
    }

    /** Null if it differs from row to row. */
    public function constantScale(): ?int
    {
        return $this->scale instanceof Literal && is_int($this->scale->physical) ? $this->scale->physical : null;
    }

    /** Unless told, a decimal rounds as a cast to one does, and a float must be exact. */
    public function rounding(): RoundingRule
    {
        return (
            $this->rounding
            ?? (Expressions::kind($this) === ColumnKind::Decimal ? Rounding::HALF_UP : Rounding::UNNECESSARY)
        );
    }

    public function evaluate(Batch $batch): array
    {
        /** @var list<int|float|string|null> $dividends */
        $dividends = $batch->evaluate($this->dividend);
        /** @var list<int|float|string|null> $divisors */
        $divisors = $batch->evaluate($this->divisor);
        [$type, $rounding] = [Expressions::type($this), $this->rounding()];
        $results = [];

        /** @var ?int $scale */
        foreach ($batch->cut($batch->evaluate($this->scale)) as $row => $scale) {
            $a = $dividends[$row];
            $b = $divisors[$row];

            try {
                $results[] =
                    $a === null || $b === null || $scale === null
                        ? null
                        : self::quotient($a, $b, $scale, $rounding, $type);
            } catch (EvaluationException $problem) {
                $batch->fail($row, sprintf(
                    '%s: %s / %s %s',
                    $this->toString(),
                    Preview::of($a),
                    Preview::of($b),
                    $problem->reason,
                ));

                break;
            }
        }

        return $results;
    }

    public function canFail(): bool
    {
        return true;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands($this->resultType());
    }

    public function children(): array
    {
        return [$this->dividend, $this->divisor, $this->scale];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $children[1], $children[2], $this->rounding);
    }

    private function resultType(): Type
    {
        [$dividend, $divisor] = [Expressions::type($this->dividend), Expressions::type($this->divisor)];
        $kinds = [ColumnKind::of($dividend), ColumnKind::of($divisor)];
        $scale = $this->constantScale();

        if (
            $scale === null
            || !in_array(ColumnKind::Decimal, $kinds, true)
            || in_array(ColumnKind::Float, $kinds, true)
        ) {
            return new FloatType();
        }

        if ($scale < 0 || $scale > DecimalType::MAX_PRECISION) {
            throw new InvalidArgumentException("divide() of decimals needs a scale from 0 to 38, but got {$scale}.");
        }

        // Each decimal of the divisor can add a digit before the point, and so can a carry.
        $whole =
            ($dividend instanceof DecimalType ? $dividend->precision - $dividend->scale : Coercion::INTEGER_DIGITS)
            + ($divisor instanceof DecimalType ? $divisor->scale : 0)
            + 1;

        return new DecimalType(min($whole + $scale, DecimalType::MAX_PRECISION), $scale);
    }

    private static function quotient(
        int|float|string $dividend,
        int|float|string $divisor,
        int $scale,
        RoundingRule $rounding,
        Type $type,
    ): float|string {
        if ((float) $divisor === 0.0) {
            throw new EvaluationException('divides by zero. Filter such rows out first.');
        }

        if ($scale < 0 || $scale > self::LARGEST_SCALE) {
            throw new EvaluationException('needs a scale from 0 to ' . self::LARGEST_SCALE . ", but got {$scale}.");
        }

        if (!is_finite((float) $dividend) || !is_finite((float) $divisor)) {
            return fdiv((float) $dividend, (float) $divisor);
        }

        $quotient = LongDivision::quotient(self::digits($dividend), self::digits($divisor), $scale + 1);

        if (
            $rounding === Rounding::UNNECESSARY
            && Decimals::compare($quotient, Decimals::round($quotient, $scale)) !== 0
        ) {
            throw new EvaluationException(
                "has more than {$scale} decimals. Pass a rounding, such as Rounding::HALF_UP.",
            );
        }

        $rounded = Decimals::round($quotient, $scale, $rounding);

        return match (true) {
            !$type instanceof DecimalType => floatval($rounded),
            $type->holds($rounded) => $rounded,
            default => throw new EvaluationException("overflows {$type->toString()}. Use a smaller scale."),
        };
    }

    private static function digits(int|float|string $number): string
    {
        return is_float($number) ? Decimals::fromFloat($number) : (string) $number;
    }
}
