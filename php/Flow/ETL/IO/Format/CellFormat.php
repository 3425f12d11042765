<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;
use Flow\Types\Type;

/**
 * How a native writer spells the values of a type.
 *
 * @internal
 */
final class CellFormat
{
    /**
     * @return array{type: !Shape::Type, format: !Shape::DateFormat, precise_format: !Shape::DateFormat|null}
     * @throws NoKernel
     */
    public static function of(Type $type, string $dateFormat, string $dateTimeFormat): array
    {
        $kind = ColumnKind::of($type);

        return [
            'type' => NativeType::describe($type),
            'format' => Zones::format(match ($kind) {
                ColumnKind::Date => $dateFormat,
                ColumnKind::DateTime => $dateTimeFormat,
                default => '',
            }, $type),
            'precise_format' =>
                $kind === ColumnKind::DateTime && $dateTimeFormat === DATE_ATOM
                    ? Zones::format('Y-m-d\TH:i:s.uP', $type)
                    : null,
        ];
    }
}
