<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter\PHPFormatter;

use Flow\Types\Value\Floats;

/** Prints scalars and arrays as PHP literals. */
final class ValueFormatter
{
    public function format(mixed $value): string
    {
        if (!is_array($value)) {
            return $value === null ? 'null' : Floats::unrounded(static fn(): string => var_export($value, true));
        }

        $items = array_map($this->format(...), $value);

        return (
            '['
            . implode(
                ', ',
                array_is_list($items)
                    ? $items
                    : array_map(
                        fn(int|string $key, string $item): string => "{$this->format($key)} => {$item}",
                        array_keys($items),
                        $items,
                    ),
            )
            . ']'
        );
    }
}
