<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Text;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Types;
use Flow\Types\Value\Json;
use Flow\Types\Value\Temporal;
use Flow\Types\Value\Uuid;
use JsonException;

/**
 * Physical values as the text that CSV files hold.
 *
 * @internal
 */
final class CellText
{
    private const JSON_FLAGS = JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION;

    /** The shortest digits that read back as the same float, and never as an integer. */
    public static function float(float $value): string
    {
        if (!is_finite($value)) {
            return var_export($value, true);
        }

        $text = sprintf('%.*h', -1, $value);

        return str_contains($text, '.') ? $text : "{$text}.0";
    }

    /**
     * @param list<mixed> $physicals
     *
     * @return list<?string>
     */
    public static function column(
        Type $type,
        array $physicals,
        string $dateTimeFormat = DATE_ATOM,
        string $dateFormat = 'Y-m-d',
    ): array {
        $type = Types::bare($type);
        $kind = ColumnKind::of($type);
        $texts = [];

        if ($kind === ColumnKind::Date) {
            /** @var array<int, string> $known */
            $known = [];

            /** @var mixed $days */
            foreach ($physicals as $days) {
                $texts[] = is_int($days) ? ($known[$days] ??= Temporal::date($days)->format($dateFormat)) : null;
            }

            return $texts;
        }

        $unchanged = $kind !== ColumnKind::Uuid && $kind !== ColumnKind::DateTime && !$kind->isNested();

        /** @var mixed $physical */
        foreach ($physicals as $physical) {
            $texts[] = match (true) {
                $physical === null => null,
                $unchanged && (is_string($physical) || is_int($physical)) => (string) $physical,
                is_float($physical) => self::float($physical),
                is_bool($physical) => $physical ? 'true' : 'false',
                default => self::text(self::plain($type, $physical, $dateTimeFormat, $dateFormat), $type),
            };
        }

        return $texts;
    }

    private static function text(mixed $plain, Type $type): string
    {
        try {
            return is_string($plain) ? $plain : (string) json_encode($plain, self::JSON_FLAGS);
        } catch (JsonException $cause) {
            throw new RuntimeException(
                "A value of {$type->toString()} cannot be written as JSON text: {$cause->getMessage()}.",
                0,
                $cause,
            );
        }
    }

    /** The value as json_encode() needs it. */
    private static function plain(Type $type, mixed $physical, string $dateTimeFormat, string $dateFormat): mixed
    {
        $type = Types::bare($type);

        if (is_array($physical)) {
            $inner = static fn(Type $of, mixed $item): mixed => self::plain($of, $item, $dateTimeFormat, $dateFormat);

            return match (true) {
                $type instanceof ListType => array_map(static fn(mixed $item): mixed => $inner(
                    $type->element(),
                    $item,
                ), $physical),
                $type instanceof MapType => (object) array_map(static fn(mixed $item): mixed => $inner(
                    $type->value(),
                    $item,
                ), $physical),
                $type instanceof StructureType => (object) array_combine(
                    array_keys($type->elements()),
                    array_map($inner, $type->elements(), $physical),
                ),
                default => $physical,
            };
        }

        return match (true) {
            is_int($physical) && $type instanceof DateTimeType => Temporal::dateTime($physical, $type->zone())->format(
                $dateTimeFormat,
            ),
            is_int($physical) && $type instanceof DateType => Temporal::date($physical)->format($dateFormat),
            is_string($physical) && $type instanceof UuidType => Uuid::fromBytes($physical)->toString(),
            is_string($physical) && $type instanceof JsonType => new Json($physical),
            default => $physical,
        };
    }
}
