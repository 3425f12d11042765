<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\Dates;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException as TypesArgumentException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/** @internal */
final class Cast extends BuiltinFunction
{
    /** The kinds that regions spell differently. */
    private const SPELLED = [
        ColumnKind::Integer,
        ColumnKind::Float,
        ColumnKind::Decimal,
        ColumnKind::Date,
        ColumnKind::DateTime,
    ];

    /**
     * @param Type $type an optional one makes the result nullable even if the operand is not
     * @param bool $implicit put in by the planner: it is not printed, and it leaves a reader's marks alone
     */
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly Type $type,
        public readonly bool $implicit = false,
    ) {
        $this->nest(isLevel: !$implicit);
    }

    /** @internal */
    public static function of(mixed $value, Type|string $type): self
    {
        return new self(Expressions::of($value), is_string($type) ? Conversions::named($type) : $type);
    }

    /**
     * Converts a bound operand. A literal that does not convert is an error at once.
     *
     * @internal
     */
    public static function implicit(ScalarFunction $operand, Type $type): ScalarFunction
    {
        if (Types::equal(Expressions::type($operand), $type)) {
            return $operand;
        }

        $cast = (new self($operand, $type, implicit: true))->settle();

        return $operand instanceof Literal && !$cast instanceof Literal
            ? throw TypeErrors::uncastable($operand, $type)
            : $cast;
    }

    public function settle(): ScalarFunction
    {
        $from = Expressions::type($this->operand);
        $to = (new Definition('cast', $this->type))->type();
        $nullable = Types::isNullable($this->type);

        if (!Conversions::exists($from, $to)) {
            throw TypeErrors::uncastable($this->operand, $to);
        }

        if (in_array(ColumnKind::of($to), self::SPELLED, true)) {
            TypeErrors::requireUnambiguous($this->operand);
        }

        if (!$this->implicit && $to instanceof DateTimeType && $to->zone() !== Temporal::utc()) {
            TypeErrors::requireAlikeInOffsets($this->operand);
        }

        $zoned = $this->zoned($from, $to);

        if ($zoned !== null) {
            return (new self($zoned->settle(), $this->type, $this->implicit))->settle();
        }

        // A written cast settles what a reader left open: that text order is meant, or that the times are in UTC.
        $isMarked =
            Types::misordering($from) !== null
            || in_array($from, [DateTimeType::assumedUtc(), DateTimeType::partlyAssumedUtc()], true);

        if (!$nullable && Types::equal($from, $to) && ($this->implicit || !$isMarked)) {
            return $this->operand;
        }

        $cast = new self($this->operand, $nullable ? Types::optional($to) : $to, $this->implicit);

        if ($nullable || !$this->operand instanceof Literal) {
            return $cast;
        }

        $convert = $this->operand->physical === null ? null : Conversions::converter($from, $to);

        try {
            /** @var mixed $physical */
            $physical = $convert === null ? $this->operand->physical : $convert($this->operand->physical);
        } catch (CastingException|InvalidTypeException|TypesArgumentException) {
            // It fails at the first row that reaches it.
            return $cast;
        }

        return Literal::ofPhysical($to, $physical);
    }

    public function evaluate(Batch $batch): array
    {
        $values = $batch->cut($batch->evaluate($this->operand));
        $convert = Conversions::converter(Expressions::type($this->operand), Types::bare($this->type));

        if ($convert === null) {
            return $values;
        }

        $results = [];
        $last = null;
        $result = null;

        try {
            /** @var scalar|array<array-key, mixed>|null $value */
            foreach ($values as $value) {
                // Partition columns and sorted ones repeat their text, which is costly to parse.
                if ($value !== $last || !\is_string($value)) {
                    /** @var scalar|array<array-key, mixed>|null $result */
                    $result = $value === null ? null : $convert($value);
                    $last = $value;
                }

                $results[] = $result;
            }
        } catch (CastingException|InvalidTypeException|TypesArgumentException $failure) {
            $batch->fail(count($results), Expressions::print($this->operand) . ': ' . $failure->getMessage(), $failure);
        }

        return $results;
    }

    public function canFail(): bool
    {
        return !Conversions::alwaysSucceeds(Expressions::type($this->operand), Types::bare($this->type));
    }

    public function returns(): Type
    {
        return $this->nullWithOperands($this->type);
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->type, $this->implicit);
    }

    public function toString(): string
    {
        return $this->implicit
            ? Expressions::printOperand($this->operand)
            : 'Cast(' . Expressions::print($this->operand) . ", {$this->type->toString()})";
    }

    /** The step before the cast, for values whose type says more about their zone than its kind does. */
    private function zoned(Type $from, Type $to): ?BuiltinFunction
    {
        return match (true) {
            !$to instanceof DateTimeType || $to->zone() === Temporal::utc() => null,
            $from === DateType::ofInstants() => new self($this->operand, new DateTimeType(), implicit: true),
            $from === DateTimeType::assumedUtc() && !$this->implicit => Dates::sameClockIn($this->operand, $to),
            default => null,
        };
    }
}
