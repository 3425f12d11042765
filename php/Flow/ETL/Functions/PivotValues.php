<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;

/** The values of a pivot column that each become a column. */
final class PivotValues
{
    /**
     * @param list<string> $names
     * @param ?list<mixed> $physicals null if the names are to be read as values
     * @param ?int $discoverUpTo set if the values are yet to be found in the data
     */
    private function __construct(
        /** @internal */
        public readonly array $names,
        private readonly ?array $physicals = null,
        /** @internal */
        public readonly ?int $discoverUpTo = null,
    ) {}

    /** @internal */
    public static function declared(int|string ...$values): self
    {
        $names = array_map(strval(...), array_values($values));

        foreach (array_diff_key($names, array_unique($names)) as $repeated) {
            throw new InvalidArgumentException(
                "pivot_values() got \"{$repeated}\" twice. Each value names one column.",
            );
        }

        return $names === []
            ? throw new InvalidArgumentException(
                'pivot_values() needs at least one value. To find them in the data, use discover_pivot_values().',
            )
            : new self($names);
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
     * @param Column $values distinct and not null
     */
    public static function found(Column $values): self
    {
        return new self(
            array_map(strval(...), CellText::column($values->type(), $values->physicals())),
            $values->physicals(),
        );
    }

    /**
     * @internal
     * @return list<mixed>
     */
    public function physicals(Type $type): array
    {
        return $this->physicals ?? array_map(static fn(string $name): mixed => self::read($name, $type), $this->names);
    }

    private static function read(string $name, Type $type): mixed
    {
        $kind = ColumnKind::of($type);

        try {
            // A cast would cut 1.5 down to 1, and fill its column with the cells of another value.
            return $kind === ColumnKind::Null
            || $kind === ColumnKind::Integer && is_numeric($name) && fmod((float) $name, 1) !== 0.0
                ? null
                : Physical::fromValue($type, $name);
        } catch (CastingException $failure) {
            throw new InvalidArgumentException(
                "The pivot value \"{$name}\" cannot be in a column of {$type->toString()}. Change it, or cast() the column.",
                previous: $failure,
            );
        }
    }
}
