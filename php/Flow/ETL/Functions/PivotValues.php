<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\Exactness;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;

/** The values of a pivot column that each become a column. */
final class PivotValues
{
    /** Names the column of the rows that have no value. */
    private const NULL_NAME = 'null';

    /**
     * @param list<?string> $labels the text of each value
     * @param ?list<mixed> $physicals null if the labels are to be read as values
     * @param ?int $discoverUpTo set if the values are yet to be found in the data
     */
    private function __construct(
        private readonly array $labels,
        private readonly ?array $physicals = null,
        /** @internal */
        public readonly ?int $discoverUpTo = null,
    ) {}

    /** @internal */
    public static function declared(int|string|null ...$values): self
    {
        $labels = array_map(static fn(int|string|null $value): ?string => $value === null
            ? null
            : (string) $value, array_values($values));
        $printed = array_map(static fn(?string $label): string => $label === null ? 'null' : "\"{$label}\"", $labels);

        foreach (array_diff_key($printed, array_unique($printed)) as $repeated) {
            throw new InvalidArgumentException("pivot_values() got {$repeated} twice. Each value names one column.");
        }

        return $labels === []
            ? throw new InvalidArgumentException(
                'pivot_values() needs at least one value. To find them in the data, use discover_pivot_values().',
            )
            : new self($labels);
    }

    /** @internal */
    public static function discovered(int $maxValues): self
    {
        return (
            $maxValues >= 1
                ? new self([], discoverUpTo: $maxValues)
                : throw new InvalidArgumentException(
                    "discover_pivot_values() needs a maximum of 1 or more, but got {$maxValues}.",
                )
        );
    }

    /**
     * @internal
     * @param Column $values distinct
     */
    public static function found(Column $values): self
    {
        return new self(CellText::column($values->type(), $values->physicals()), $values->physicals());
    }

    /**
     * @internal
     * @param list<string> $keys the columns beside them
     * @return list<string>
     */
    public function names(array $keys): array
    {
        $null = self::NULL_NAME;

        while (in_array($null, [...$keys, ...$this->labels], true)) {
            $null .= '_';
        }

        return array_map(static fn(?string $label): string => $label ?? $null, $this->labels);
    }

    /**
     * @internal
     * @return array<int, mixed> by position, without those that no row can hold
     */
    public function physicals(Type $type): array
    {
        return (
            $this->physicals ?? array_map(
                static fn(?string $label): mixed => $label === null ? null : self::read($label, $type),
                array_filter(
                    $this->labels,
                    static fn(?string $label): bool => $label === null || self::fits($label, $type),
                ),
            )
        );
    }

    /** A cast would cut 1.5 down to 1, and fill its column with the cells of another value. */
    private static function fits(string $label, Type $type): bool
    {
        return match (true) {
            $type instanceof NullType => false,
            !is_numeric($label) => true,
            $type instanceof DecimalType => $type->isValid($label),
            default => !$type instanceof IntegerType || fmod((float) $label, 1) === 0.0,
        };
    }

    private static function read(string $name, Type $type): mixed
    {
        try {
            if ($type instanceof DateType) {
                Exactness::check($name, $type);
            }

            return Physical::fromValue($type, $name);
        } catch (CastingException $failure) {
            throw new InvalidArgumentException(
                "The pivot value \"{$name}\" cannot be in a column of {$type->toString()}. Change it, or cast() the column.",
                previous: $failure,
            );
        }
    }
}
