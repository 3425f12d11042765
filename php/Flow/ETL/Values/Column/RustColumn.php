<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Arrow\EncodedColumn;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Column as NativeColumn;
use Flow\Native\Engine;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Types;
use Flow\Types\Value\Temporal;

/** @internal */
final class RustColumn implements Column
{
    private readonly Type $type;

    public function __construct(
        Type $type,
        public readonly NativeColumn $native,
    ) {
        $this->type = Types::bare($type);
        Engine::compareByValue($this);
    }

    public function __clone()
    {
        Engine::compareByValue($this);
    }

    /** @return array{column: PhpColumn} */
    public function __serialize(): array
    {
        return ['column' => PhpColumn::from($this)];
    }

    /** @param array{column: PhpColumn} $data */
    public function __unserialize(array $data): void
    {
        Extension::require('A serialized native column');
        $this->__construct($data['column']->type(), self::from($data['column'])->native);
    }

    /** @return array{type: string, values: list<mixed>} */
    public function __debugInfo(): array
    {
        return ['type' => $this->type->toString(), 'values' => $this->values()];
    }

    /** @param list<mixed> $physicals */
    public static function of(Type $type, array $physicals): self
    {
        $native = NativeColumn::fromPhysicals(
            json_encode(NativeType::describe($type), JSON_THROW_ON_ERROR, NativeType::JSON_DEPTH),
            $physicals,
        );

        return new self(
            $type,
            $native ?? throw new InvalidArgumentException(
                "A column of type {$type->toString()} holds a value that is outside that type.",
            ),
        );
    }

    /**
     * Checks and converts in one pass, if the values need no cast.
     *
     * @param list<mixed> $values
     */
    public static function ofPlainValues(Definition $definition, array $values): ?self
    {
        return self::ofPlain($definition, static fn(string $type): ?NativeColumn => NativeColumn::fromPhysicals(
            $type,
            $values,
        ));
    }

    /**
     * The same straight from rows, if each has the column's name.
     *
     * @param list<array<array-key, mixed>> $rows
     */
    public static function ofPlainField(Definition $definition, array $rows, int $position): ?self
    {
        return self::ofPlain($definition, static fn(string $type): ?NativeColumn => NativeColumn::fromField(
            $type,
            $rows,
            $definition->name(),
            $position,
        ));
    }

    /** @param Closure(string): ?NativeColumn $convert by the type's description */
    private static function ofPlain(Definition $definition, Closure $convert): ?self
    {
        $type = $definition->type();

        if (!ColumnKind::of($type)->isPlain() || $type instanceof NumericStringType) {
            return null;
        }

        $native = $convert(json_encode(NativeType::describe($type), JSON_THROW_ON_ERROR, NativeType::JSON_DEPTH));

        return $native !== null && ($definition->isNullable() || $native->nullCount() === 0)
            ? new self($type, $native)
            : null;
    }

    public static function from(Column $column): self
    {
        return $column instanceof self ? $column : self::of($column->type(), $column->physicals());
    }

    public function type(): Type
    {
        return $this->type;
    }

    public function count(): int
    {
        return $this->native->count();
    }

    public function isNull(int $i): bool
    {
        return $this->at($i) === null;
    }

    public function nullCount(): int
    {
        return $this->native->nullCount();
    }

    public function value(int $i): mixed
    {
        return Physical::toValue($this->type, $this->at($i));
    }

    public function values(): array
    {
        $values = null;
        $zone = $this->type instanceof DateTimeType ? $this->type->zone() : null;

        if ($zone !== null && ($zone->getName() === 'UTC' || strspn($zone->getName(), '+-', 0, 1) === 1)) {
            $epoch = Temporal::dateTime(0, $zone);
            $values = $this->native->datetimes($epoch, $epoch->getOffset());
        }

        return $values ?? Physical::toValues($this->type, $this->physicals());
    }

    public function at(int $i): mixed
    {
        Bounds::index($i, $this->native->count());

        return $this->native->at($i);
    }

    public function physicals(): array
    {
        Headroom::require($this->leastBytes());

        return $this->native->physicals();
    }

    /** The least that the texts and arrays of these values take in PHP. */
    public function leastBytes(): int
    {
        return $this->native->contentBytes(0, $this->native->count(), 0, 16);
    }

    public function slice(int $offset, int $length): self
    {
        Bounds::range($offset, $length, $this->native->count());

        return new self($this->type, $this->native->slice($offset, $length));
    }

    public function take(array $indices): self
    {
        $count = $this->native->count();

        if ($indices !== [] && (min($indices) < 0 || max($indices) >= $count)) {
            foreach ($indices as $index) {
                Bounds::index($index, $count);
            }
        }

        return new self($this->type, $this->native->take($indices));
    }

    public function withType(Type $type): self
    {
        Physical::requireSameLayout($this->type, $type);

        // Nulls have the layout of any type in PHP, but not in Arrow.
        return NativeType::describe($this->type) === NativeType::describe($type)
            ? new self($type, $this->native)
            : self::of($type, $this->physicals());
    }

    public function concat(Column ...$others): self
    {
        $parts = [$this->native];

        foreach ($others as $other) {
            $parts[] = self::from($other->type() === $this->type ? $other : $other->withType($this->type))->native;
        }

        return new self($this->type, NativeColumn::concat($parts));
    }

    public function encode(): array
    {
        return (new EncodedColumn($this->type, $this->physicals()))->buffers;
    }
}
