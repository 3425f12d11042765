<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;

/**
 * How a native writer spells the values of a type.
 *
 * @internal
 */
final class CellFormat
{
    private const NO_DATE_FORMAT = ['', ['first' => 0, 'changes' => []]];

    /**
     * @return array{type: !Shape::Type, format: !Shape::DateFormat, precise_format: !Shape::DateFormat|null}
     * @throws NoKernel
     */
    public static function of(Type $type, string $dateFormat, string $dateTimeFormat): array
    {
        $kind = ColumnKind::of($type);

        return [
            'type' => NativeType::describe($type),
            'format' => match ($kind) {
                ColumnKind::Date => Zones::format($dateFormat, $type),
                ColumnKind::DateTime => Zones::format($dateTimeFormat, $type),
                default => self::NO_DATE_FORMAT,
            },
            'precise_format' =>
                $kind === ColumnKind::DateTime && $dateTimeFormat === DATE_ATOM
                    ? Zones::format('Y-m-d\TH:i:s.uP', $type)
                    : null,
        ];
    }
}
