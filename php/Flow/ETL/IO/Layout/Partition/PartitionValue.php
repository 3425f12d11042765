<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Partition;

use DateTimeInterface;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Types\Exception\Exception as TypeException;
use Flow\Types\Value\Decimals;

/**
 * Converts between the physical value of a partition column and its text.
 *
 * @internal
 */
final class PartitionValue
{
    public static function assertFits(Definition $column): void
    {
        $containers = [ColumnKind::Json, ColumnKind::Markup, ColumnKind::List, ColumnKind::Map, ColumnKind::Structure];

        if (in_array(ColumnKind::of($column->type()), $containers, strict: true)) {
            throw InvalidArgumentException::unfitPartitionColumn($column->name(), $column->type()->toString());
        }
    }

    /** @param string $path where the text comes from, for the error */
    public static function fromText(Definition $column, ?string $text, string $path): mixed
    {
        $type = $column->type();
        $kind = ColumnKind::of($type);

        if ($text === null || $kind === ColumnKind::String) {
            return $text;
        }

        $cause = null;

        try {
            /** @var scalar|null $physical */
            $physical = match ($kind) {
                ColumnKind::Integer, ColumnKind::Time => self::integer($text),
                default => Physical::fromValue($type, $type->cast($text)),
            };

            // A cast may round, but a value in a path must come back as it is.
            if (
                $physical !== null
                && ($kind !== ColumnKind::Decimal || self::isSameNumber($text, (string) $physical))
            ) {
                return $physical;
            }
        } catch (TypeException $failure) {
            $cause = $failure;
        }

        throw SourcePathException::unfitPartition($path, $column->name(), $text, $type->toString(), $cause);
    }

    public static function toText(Definition $column, mixed $physical): ?string
    {
        if (is_string($physical) && ColumnKind::of($column->type()) === ColumnKind::String) {
            return $physical;
        }

        $hasFraction = is_int($physical) && ($physical % 1_000_000) !== 0;
        $dateTimeFormat = $hasFraction ? 'Y-m-d\TH:i:s.uP' : DateTimeInterface::ATOM;

        return CellText::column($column->type(), [$physical], $dateTimeFormat, 'Y-m-d')[0];
    }

    private static function integer(string $text): ?int
    {
        // Other tools pad numbers, as in month=01, so that directories sort.
        $digits = (string) preg_replace('~^(-?)0+(?=\d)~', '$1', $text);

        return (string) (int) $digits === $digits ? (int) $digits : null;
    }

    private static function isSameNumber(string $text, string $decimal): bool
    {
        $exact = Decimals::parse($text);

        return $exact !== null && Decimals::compare($exact, $decimal) === 0;
    }
}
