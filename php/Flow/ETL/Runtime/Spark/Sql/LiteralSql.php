<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Constants. Each is an argument with its type around it, which Spark folds before it plans a scan.
 *
 * @internal
 */
final class LiteralSql
{
    /** @throws Unsendable */
    public static function of(Type $type, mixed $physical, Arguments $arguments): string
    {
        $type = Types::bare($type);
        [$sqlType, $kind] = [SqlTypes::of($type), ColumnKind::of($type)];

        return match (true) {
            $physical === null => "CAST(NULL AS {$sqlType})",
            is_bool($physical) => $physical ? 'TRUE' : 'FALSE',
            // Spark's optimizer would take a folded -0.0 for 0.0.
            $physical === 0.0 && fdiv(1, $physical) < 0 => 'transform(array(0D), z -> -z)[0]',
            is_float($physical) => "CAST({$arguments->add(self::float($physical))} AS DOUBLE)",
            is_array($physical) => 'CAST('
                . self::container($type, array_values($physical), $arguments)
                . " AS {$sqlType})",
            is_int($physical) => match ($kind) {
                ColumnKind::Date => "date_from_unix_date(CAST({$arguments->add($physical)} AS INT))",
                ColumnKind::DateTime => "timestamp_micros({$arguments->add($physical)})",
                default => "CAST({$arguments->add($physical)} AS {$sqlType})",
            },
            $kind === ColumnKind::Decimal => "CAST({$arguments->add((string) $physical)} AS {$sqlType})",
            $sqlType === 'BINARY' => "unhex({$arguments->add(bin2hex((string) $physical))})",
            default => self::text((string) $physical, $arguments),
        };
    }

    public static function text(string $text, Arguments $arguments): string
    {
        // The protocol takes only UTF-8. Other bytes must not be folded either, or a scan would compare with a mended text.
        return mb_check_encoding($text, 'UTF-8')
            ? $arguments->add($text)
            : "transform(array(unhex({$arguments->add(bin2hex($text))})), z -> string(z))[0]";
    }

    private static function float(float $number): string
    {
        return match (true) {
            is_nan($number) => 'NaN',
            is_infinite($number) => $number > 0 ? 'Infinity' : '-Infinity',
            default => sprintf('%.17h', $number),
        };
    }

    /** @param list<mixed> $items */
    private static function container(Type $type, array $items, Arguments $arguments): string
    {
        $types = match (true) {
            $type instanceof StructureType => array_values($type->elements()),
            $type instanceof ListType => array_fill(0, count($items), $type->element()),
            default => throw new Unsendable('Spark has no type for this constant'),
        };
        $parts = array_map(
            static fn(Type $of, mixed $item): string => self::of($of, $item, $arguments),
            $types,
            $items,
        );

        return ($type instanceof ListType ? 'array(' : 'struct(') . implode(', ', $parts) . ')';
    }
}
