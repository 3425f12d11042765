<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\UnsupportedUnionTypeException;
use Flow\Types\Type;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\HTMLElementType;
use Flow\Types\Type\Logical\HTMLType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\NumericStringType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Logical\XMLElementType;
use Flow\Types\Type\Logical\XMLType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Type\Native\UnionType;
use Flow\Types\Types;

/**
 * The families of column types, without their parameters.
 *
 * @internal
 */
enum ColumnKind: string
{
    case Integer = 'integer';
    case Float = 'float';
    case Boolean = 'boolean';
    case String = 'string';
    case Binary = 'binary';
    case Date = 'date';
    case DateTime = 'datetime';
    case Time = 'time';
    case Zone = 'zone';
    case Uuid = 'uuid';
    case Json = 'json';
    case Enum = 'enum';
    case Markup = 'markup';
    case Decimal = 'decimal';
    case List = 'list';
    case Map = 'map';
    case Structure = 'structure';
    case Null = 'null';

    /** Nullability is ignored. */
    public static function of(Type $type): self
    {
        return match ($type::class) {
            IntegerType::class => self::Integer,
            FloatType::class => self::Float,
            BooleanType::class => self::Boolean,
            StringType::class, NumericStringType::class => self::String,
            BinaryType::class => self::Binary,
            DateType::class => self::Date,
            DateTimeType::class => self::DateTime,
            TimeType::class => self::Time,
            TimeZoneType::class => self::Zone,
            UuidType::class => self::Uuid,
            JsonType::class, ArrayType::class => self::Json,
            EnumType::class => self::Enum,
            XMLType::class, XMLElementType::class, HTMLType::class, HTMLElementType::class => self::Markup,
            DecimalType::class => self::Decimal,
            ListType::class => self::List,
            MapType::class => self::Map,
            StructureType::class => self::Structure,
            NullType::class => self::Null,
            OptionalType::class => self::of(Types::bare($type)),
            UnionType::class => Types::bare($type) instanceof UnionType
                ? throw UnsupportedUnionTypeException::of($type->toString())
                : self::of(Types::bare($type)),
            default => $type === Check::EmptyArray
                ? self::Json
                : throw new InvalidArgumentException(sprintf(
                    'A column cannot hold %s. Convert such values to a scalar, an array or another column type.',
                    $type->toString(),
                )),
        };
    }

    /** Whether PHP values and physical values are the same. */
    public function isPlain(): bool
    {
        return match ($this) {
            self::Integer, self::Float, self::Boolean, self::String, self::Binary, self::Null => true,
            default => false,
        };
    }

    /** Whether no expression can tell equal values apart. -0.0 equals 0.0, also inside a container. */
    public function hasOneFormOfEachValue(): bool
    {
        return $this !== self::Float && !$this->isNested();
    }

    public function isNested(): bool
    {
        return $this === self::List || $this === self::Map || $this === self::Structure;
    }
}
