<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Doctrine\DBAL\Schema\Column;
use Doctrine\DBAL\Schema\Table;
use Doctrine\DBAL\Types\Type as DbalType;
use Flow\ETL\Adapter\Doctrine\IO\Types\Microseconds;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use ReflectionClass;

/**
 * Converts between schemas and DBAL's descriptions of tables.
 *
 * @internal
 */
final class TableSchema
{
    /** @param array<class-string<Type>, class-string<DbalType>> $typesMap pairs that go before the default ones */
    public function __construct(
        private readonly array $typesMap,
    ) {}

    /** @param array<string, mixed> $options */
    public function table(Schema $schema, string $name, array $options): Table
    {
        // DBAL puts a name into the SQL as it is, unless it comes in quotes.
        $isPlain = preg_match('/^[\w.]+$/D', $name) === 1 || strpbrk(substr($name, 0, 1), '"`[') !== false;
        $table = new Table($isPlain ? $name : "\"{$name}\"", options: $options);

        foreach ($schema->all() as $definition) {
            $type = $definition->type();

            // DBAL drops these characters from a name, or splits it at them.
            if (strpbrk($definition->name(), '."`[]') !== false) {
                throw new InvalidArgumentException(
                    "DBAL cannot describe a column named \"{$definition->name()}\". Leave out dots, quotes and brackets.",
                );
            }

            // Quoted, as the loaders quote it, so that its letter case is kept.
            $table->addColumn("\"{$definition->name()}\"", $this->dbalName($type), [
                'notnull' => !$definition->isNullable(),
                ...($type instanceof DecimalType ? ['precision' => $type->precision, 'scale' => $type->scale] : []),
            ]);
        }

        return $table;
    }

    public function schema(Table $table): Schema
    {
        return new Schema(...array_map(
            fn(Column $column): Definition => new Definition(
                $column->getName(),
                $this->type($column),
                !$column->getNotnull(),
            ),
            array_values($table->getColumns()),
        ));
    }

    private function dbalName(Type $type): string
    {
        $mapped = $this->typesMap[$type::class] ?? null;

        if ($mapped !== null) {
            $name = array_search($mapped, DbalType::getTypesMap(), true);

            return is_string($name)
                ? $name
                : throw new InvalidArgumentException(
                    "{$mapped} is not a type that DBAL knows. Register it with Type::addType().",
                );
        }

        return match (ColumnKind::of($type)) {
            ColumnKind::Integer => 'bigint',
            ColumnKind::Float => 'float',
            ColumnKind::Decimal => 'decimal',
            ColumnKind::Boolean => 'boolean',
            ColumnKind::Binary => 'blob',
            ColumnKind::Date => 'date_immutable',
            ColumnKind::DateTime => Microseconds::registered(Microseconds::DATETIME),
            ColumnKind::Time => Microseconds::registered(Microseconds::TIME),
            ColumnKind::Uuid => 'guid',
            ColumnKind::Json, ColumnKind::List, ColumnKind::Map, ColumnKind::Structure => 'json',
            default => 'text',
        };
    }

    private function type(Column $column): Type
    {
        $mapped = array_search($column->getType()::class, $this->typesMap, true);
        $class = is_string($mapped) ? new ReflectionClass($mapped) : null;

        // A class alone cannot stand for a list or a decimal, which need parameters.
        if ($class !== null && ($class->getConstructor()?->getNumberOfRequiredParameters() ?? 0) === 0) {
            return $class->newInstance();
        }

        $precision = (int) $column->getPrecision();

        return match (str_replace('_immutable', '', DbalType::getTypeRegistry()->lookupName($column->getType()))) {
            'smallint', 'integer', 'bigint' => new IntegerType(),
            'float', 'smallfloat' => new FloatType(),
            'decimal', 'number' => $precision < 1 || $precision > DecimalType::MAX_PRECISION
                ? new StringType()
                : new DecimalType($precision, $column->getScale()),
            'boolean' => new BooleanType(),
            'binary', 'blob' => new BinaryType(),
            'date' => new DateType(),
            'datetime', 'datetimetz', Microseconds::DATETIME => new DateTimeType(),
            'time', Microseconds::TIME => new TimeType(),
            'guid' => new UuidType(),
            'json', 'jsonb' => new JsonType(),
            default => new StringType(),
        };
    }
}
