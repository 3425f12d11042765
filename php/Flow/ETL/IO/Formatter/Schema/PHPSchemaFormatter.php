<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Formatter\Schema;

use Flow\ETL\IO\Formatter\PHPFormatter\TypeFormatter;
use Flow\ETL\IO\Formatter\PHPFormatter\ValueFormatter;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\NullType;

/** Prints a schema as the PHP expression that builds it. */
final class PHPSchemaFormatter implements SchemaFormatter
{
    public function __construct(
        private readonly ValueFormatter $valueFormatter = new ValueFormatter(),
        private readonly TypeFormatter $typeFormatter = new TypeFormatter(),
    ) {}

    public function format(Schema $schema): string
    {
        $lines = array_map(
            fn(Definition $column): string => "    \\Flow\\ETL\\DSL\\{$this->definition($column)},\n",
            $schema->all(),
        );

        return "\\Flow\\ETL\\DSL\\schema(\n" . implode('', $lines) . ');';
    }

    private function definition(Definition $column): string
    {
        $type = $column->type();
        $value = $this->valueFormatter->format(...);
        [$function, $arguments] = match (true) {
            $type instanceof NumericStringType => ['definition_from_type', [$this->typeFormatter->format($type)]],
            $type instanceof DecimalType => ['decimal_schema', [$value($type->precision), $value($type->scale)]],
            $type instanceof EnumType => ['enum_schema', ["type: \\{$type->class}::class"]],
            $type instanceof DateTimeType => ['datetime_schema', ['zone: ' . $value($type->zone()->getName())]],
            $type instanceof BooleanType => ['bool_schema', []],
            $type instanceof TimeZoneType => ['time_zone_schema', []],
            $type instanceof MarkupType => ["{$type->toString()}_schema", []],
            default => [
                ColumnKind::of($type)->value . '_schema',
                ColumnKind::of($type)->isNested() ? ['type: ' . $this->typeFormatter->format($type)] : [],
            ],
        };

        if (!$type instanceof NullType) {
            $arguments[] = 'nullable: ' . $value($column->isNullable());
        }

        if (!$column->metadata()->isEmpty()) {
            $arguments[] = 'metadata: \Flow\ETL\DSL\schema_metadata(' . $value($column->metadata()->normalize()) . ')';
        }

        return "{$function}(" . implode(', ', [$value($column->name()), ...$arguments]) . ')';
    }
}
