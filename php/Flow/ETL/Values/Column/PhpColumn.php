<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Values\Arrow\EncodedColumn;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Types;

/** @internal */
final class PhpColumn implements Column
{
    private readonly Type $type;

    /** @var list<int> their positions. `==` compares these too, and so cannot take null for 0, '' or false */
    private readonly array $nulls;

    /** Is there only for `==`, which would take '007' for '7', and null for 0 inside a list. */
    public readonly string $digest;

    /**
     * @param list<mixed> $physicals trusted to fit the type
     * @param bool $mayNeedDigest false for text from columns that needed none, which spares a look at each value
     */
    public function __construct(
        Type $type,
        private readonly array $physicals,
        bool $mayNeedDigest = true,
    ) {
        $this->type = Types::bare($type);
        $this->nulls = array_keys($physicals, null, true);
        $this->digest = match (ColumnKind::of($this->type)) {
            ColumnKind::String, ColumnKind::Binary, ColumnKind::Decimal, ColumnKind::Json => $mayNeedDigest
                ? self::digestOfNumbers($physicals)
                : '',
            ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => hash('xxh3', serialize($physicals)),
            default => '',
        };
    }

    public static function from(Column $column): self
    {
        return $column instanceof self ? $column : new self($column->type(), $column->physicals());
    }

    public function type(): Type
    {
        return $this->type;
    }

    public function count(): int
    {
        return count($this->physicals);
    }

    public function isNull(int $i): bool
    {
        return $this->at($i) === null;
    }

    public function nullCount(): int
    {
        return count($this->nulls);
    }

    public function value(int $i): mixed
    {
        return Physical::toValue($this->type, $this->at($i));
    }

    public function values(): array
    {
        return Physical::toValues($this->type, $this->physicals);
    }

    public function at(int $i): mixed
    {
        Bounds::index($i, count($this->physicals));

        return $this->physicals[$i] ?? null;
    }

    public function physicals(): array
    {
        return $this->physicals;
    }

    public function slice(int $offset, int $length): self
    {
        Bounds::range($offset, $length, count($this->physicals));

        return new self($this->type, array_slice($this->physicals, $offset, $length), $this->digest !== '');
    }

    public function take(array $indices): self
    {
        $physicals = $this->physicals;
        $taken = [];

        foreach ($indices as $index) {
            $taken[] = $physicals[$index] ?? $this->at($index);
        }

        return new self($this->type, $taken, $this->digest !== '');
    }

    public function withType(Type $type): self
    {
        Physical::requireSameLayout($this->type, $type);

        return new self($type, $this->physicals);
    }

    public function concat(Column ...$others): self
    {
        $parts = [];
        $mayNeedDigest = $this->digest !== '';

        foreach ($others as $other) {
            Physical::requireSameLayout($other->type(), $this->type);
            $parts[] = $other->physicals();
            $isAlike = $other instanceof self && $other->type::class === $this->type::class;
            $mayNeedDigest = $mayNeedDigest || !$isAlike || $other->digest !== '';
        }

        return new self($this->type, array_values(array_merge($this->physicals, ...$parts)), $mayNeedDigest);
    }

    public function encode(): array
    {
        return (new EncodedColumn($this->type, $this->physicals()))->buffers;
    }

    /**
     * Empty if no text is a number.
     *
     * @param list<mixed> $texts
     */
    private static function digestOfNumbers(array $texts): string
    {
        $numbers = '';

        /** @var null|string $text */
        foreach ($texts as $text) {
            if (\is_numeric($text)) {
                $numbers .= "{$text};";
            }
        }

        return $numbers === '' ? '' : hash('xxh3', $numbers);
    }
}
