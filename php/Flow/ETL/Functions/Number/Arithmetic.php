<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Number;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Once;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Value\Preview;

/**
 * Once bound, both sides are integers, both floats or both decimals. Division is always on floats.
 *
 * @internal
 */
final class Arithmetic extends BuiltinFunction implements Infix
{
    /** @param bool $exact floats are computed as the decimals that they print as; ignored for other types */
    public function __construct(
        public readonly ArithmeticOperator $operator,
        public readonly ScalarFunction $left,
        public readonly ScalarFunction $right,
        public readonly bool $exact = false,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $operator = $this->operator;
        $product = $operator === ArithmeticOperator::power ? $this->exactPower() : null;

        if ($product !== null) {
            return $this->float($product);
        }

        [$left, $right] = match ($operator) {
            ArithmeticOperator::divide => [
                $this->float(self::spelled($this->left, $this->right)),
                $this->float(self::spelled($this->right, $this->left)),
            ],
            ArithmeticOperator::mod => [$this->integer($this->left), $this->integer($this->right)],
            ArithmeticOperator::power => Coercion::numberKind('power()', $this->left) === ColumnKind::Integer
                ? [$this->integer($this->left), $this->integer($this->right)]
                : [$this->float($this->left), $this->float($this->integer($this->right))],
            default => Coercion::forArithmetic("{$this->operator->name}()", $this->left, $this->right),
        };

        return new self($operator, $left, $right, $this->exact && Expressions::kind($left) === ColumnKind::Float);
    }

    public function evaluate(Batch $batch): array
    {
        $left = $batch->evaluate($this->left);
        $right = $batch->cut($batch->evaluate($this->right));
        $type = $this->resultType();
        $results = match (true) {
            $type instanceof DecimalType => Calculations::decimals($this->operator, $left, $right, $type),
            $type instanceof IntegerType => Calculations::integers($this->operator, $left, $right),
            $this->exact => Calculations::exactFloats($this->operator, $left, $right),
            default => Calculations::floats($this->operator, $left, $right),
        };
        $row = count($results);

        if ($row < $batch->count) {
            $batch->fail($row, $this->reason($left[$row], $right[$row]));
        }

        return $results;
    }

    public function canFail(): bool
    {
        if ($this->operator === ArithmeticOperator::divide || $this->operator === ArithmeticOperator::mod) {
            return (
                !$this->right instanceof Literal
                || !is_numeric($this->right->physical)
                || $this->right->physical <= 0
            );
        }

        $type = $this->resultType();

        // A decimal's type has room for every result until it reaches the most digits.
        return $type instanceof DecimalType
            ? $type->precision === DecimalType::MAX_PRECISION
            : ColumnKind::of($type) !== ColumnKind::Float;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands($this->resultType());
    }

    public function children(): array
    {
        return [$this->left, $this->right];
    }

    public function withChildren(array $children): static
    {
        return new self($this->operator, $children[0], $children[1], $this->exact);
    }

    public function toString(): string
    {
        return (
            Expressions::printOperand($this->left)
            . " {$this->operator->value} "
            . Expressions::printOperand($this->right)
        );
    }

    /** A decimal to a constant power as a product, where that cannot overflow. */
    private function exactPower(): ?ScalarFunction
    {
        $type = Expressions::type($this->left);
        $times = $this->right instanceof Literal && is_int($this->right->physical) ? $this->right->physical : 0;

        if (!$type instanceof DecimalType || $times < 2 || ($type->precision * $times) > DecimalType::MAX_PRECISION) {
            return null;
        }

        $base = Once::of($this->left);
        $product = $base;

        for ($factors = 1; $factors < $times; $factors++) {
            $product = new self(ArithmeticOperator::multiply, $product, $base);
        }

        return $product;
    }

    private function resultType(): Type
    {
        $left = Expressions::type($this->left);

        if (!$left instanceof DecimalType) {
            return $left;
        }

        /** @var DecimalType $right */
        $right = Expressions::type($this->right);
        $multiplies = $this->operator === ArithmeticOperator::multiply;
        $scale = $multiplies ? $left->scale + $right->scale : max($left->scale, $right->scale);
        $precision = $multiplies
            ? $left->precision + $right->precision
            : max($left->precision - $left->scale, $right->precision - $right->scale) + $scale + 1;

        if ($scale > DecimalType::MAX_PRECISION) {
            throw new InvalidArgumentException(
                "{$this->toString()} would have {$scale} decimals, and 38 is the most. Cast a side to a smaller scale.",
            );
        }

        return new DecimalType(min($precision, DecimalType::MAX_PRECISION), $scale);
    }

    private function reason(mixed $left, mixed $right): string
    {
        $problem = match (true) {
            $this->operator === ArithmeticOperator::divide => 'divides by zero. Filter such rows out first.',
            $this->operator === ArithmeticOperator::mod => 'needs a positive modulus.',
            $this->operator === ArithmeticOperator::power && (int) $right < 0
                => 'raises an integer to a negative power. Cast the base to float.',
            default => "overflows {$this->resultType()->toString()}. Cast a side to float.",
        };

        return sprintf(
            '%s: %s %s %s %s',
            $this->toString(),
            Preview::of($left),
            $this->operator->value,
            Preview::of($right),
            $problem,
        );
    }

    /** Text that stands for a decimal as that, and any other operand as it is. */
    private static function spelled(ScalarFunction $operand, ScalarFunction $other): ScalarFunction
    {
        return Expressions::kind($operand) === ColumnKind::String
            ? DecimalLiterals::beside($operand, $other)
            : $operand;
    }

    private function float(ScalarFunction $operand): ScalarFunction
    {
        Coercion::numberKind("{$this->operator->name}()", $operand);

        return Cast::implicit($operand, new FloatType());
    }

    private function integer(ScalarFunction $operand): ScalarFunction
    {
        return Coercion::numberKind("{$this->operator->name}()", $operand) === ColumnKind::Integer
            ? Cast::implicit($operand, new IntegerType())
            : throw TypeErrors::operand("{$this->operator->name}()", 'an integer', $operand);
    }
}
