<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter\PHPFormatter;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\EnumType;

/** Prints a column's type as the PHP expression that builds it. */
final class TypeFormatter
{
    public function format(Type $type): string
    {
        [$name, $arguments] = match (true) {
            $type instanceof OptionalType => ['optional', $this->format($type->base())],
            $type instanceof ListType => ['list', $this->format($type->element())],
            $type instanceof MapType => ['map', "{$this->format($type->key())}, {$this->format($type->value())}"],
            $type instanceof StructureType => ['structure', $this->fields($type)],
            $type instanceof DecimalType => ['decimal', "{$type->precision}, {$type->scale}"],
            $type instanceof EnumType => ['enum', "\\{$type->class}::class"],
            $type instanceof DateTimeType => ['datetime', var_export($type->zone()->getName(), true)],
            $type instanceof NumericStringType => ['numeric_string', ''],
            $type instanceof TimeZoneType => ['time_zone', ''],
            $type instanceof MarkupType => [$type->toString(), ''],
            default => [ColumnKind::of($type)->value, ''],
        };

        return "\\Flow\\Types\\DSL\\type_{$name}({$arguments})";
    }

    private function fields(StructureType $type): string
    {
        $fields = [];

        foreach ($type->elements() as $name => $field) {
            $fields[] = var_export($name, true) . " => {$this->format($field)}";
        }

        return '[' . implode(', ', $fields) . ']' . ($type->allowExtra ? ', allow_extra: true' : '');
    }
}
