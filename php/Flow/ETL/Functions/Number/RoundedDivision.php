<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\LongDivision;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Preview;

/**
 * `divide()` with a scale: the digits are divided and rounded exactly, and only the result is a float.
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
        private readonly Rounding $rounding,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        Coercion::numberKind('divide()', $this->dividend);
        Coercion::numberKind('divide()', $this->divisor);

        return Coercion::numberKind('divide()', $this->scale) === ColumnKind::Integer
            ? $this
            : throw TypeErrors::operand('divide()', 'an integer scale', $this->scale);
    }

    public function evaluate(Batch $batch): array
    {
        /** @var list<int|float|string|null> $dividends */
        $dividends = $batch->evaluate($this->dividend);
        /** @var list<int|float|string|null> $divisors */
        $divisors = $batch->evaluate($this->divisor);
        $results = [];

        /** @var ?int $scale */
        foreach ($batch->cut($batch->evaluate($this->scale)) as $row => $scale) {
            $a = $dividends[$row];
            $b = $divisors[$row];
            $result = $a === null || $b === null || $scale === null ? null : $this->quotient($a, $b, $scale);

            if (is_string($result)) {
                $batch->fail($row, sprintf(
                    '%s: %s / %s %s',
                    $this->toString(),
                    Preview::of($a),
                    Preview::of($b),
                    $result,
                ));
                break;
            }

            $results[] = $result;
        }

        return $results;
    }

    public function canFail(): bool
    {
        return true;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands(new FloatType());
    }

    public function children(): array
    {
        return [$this->dividend, $this->divisor, $this->scale];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $children[1], $children[2], $this->rounding);
    }

    /** @return float|string the quotient, or what is wrong */
    private function quotient(int|float|string $dividend, int|float|string $divisor, int $scale): float|string
    {
        if ((float) $divisor === 0.0) {
            return 'divides by zero. Filter such rows out first.';
        }

        if ($scale < 0 || $scale > self::LARGEST_SCALE) {
            return 'needs a scale from 0 to ' . self::LARGEST_SCALE . ", but got {$scale}.";
        }

        if (!is_finite((float) $dividend) || !is_finite((float) $divisor)) {
            return fdiv((float) $dividend, (float) $divisor);
        }

        $quotient = LongDivision::quotient(self::digits($dividend), self::digits($divisor), $scale + 1);

        if (
            $this->rounding === Rounding::UNNECESSARY
            && Decimals::compare($quotient, Decimals::round($quotient, $scale)) !== 0
        ) {
            return "has more than {$scale} decimals. Pass a rounding, such as Rounding::HALF_UP.";
        }

        return floatval(Decimals::round($quotient, $scale, $this->rounding));
    }

    private static function digits(int|float|string $number): string
    {
        return is_float($number) ? Decimals::fromFloat($number) : (string) $number;
    }
}
