<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use ReflectionParameter;

/**
 * Which operands a RowFunction takes at one position, and what its closure gets for them.
 *
 * @internal
 */
enum Parameter
{
    case text;
    case integer;
    case boolean;

    /** An integer, a float or a decimal, as its physical value. */
    case number;

    /** A date or a datetime, as a DateTimeImmutable. */
    case moment;

    /** A zone or its name, as a DateTimeZone. */
    case zone;

    /** A list, a map, a structure or json, as an array of PHP values. */
    case container;

    /** Text or a list of it. */
    case texts;

    /** Anything, cast to text. Null is passed on. */
    case printed;

    case physical;
    case physicalOrNull;
    case value;
    case valueOrNull;

    public static function declaredAs(ReflectionParameter $parameter): self
    {
        return match (ltrim((string) $parameter->getType(), '?')) {
            'string' => self::text,
            'int' => self::integer,
            'bool' => self::boolean,
            DateTimeImmutable::class, DateTimeInterface::class => self::moment,
            DateTimeZone::class => self::zone,
            'array' => self::container,
            'array|string' => self::texts,
            default => self::valueOrNull,
        };
    }

    /** Checks a bound operand, and gives a bare null the type that is expected. */
    public function accept(string $user, ScalarFunction $operand): ScalarFunction
    {
        $kind = Expressions::kind($operand);
        $require =
            /** @param list<ColumnKind> $kinds */
            static fn(string $wanted, Type $type, array $kinds): ScalarFunction => $kind === ColumnKind::Null
                || in_array($kind, $kinds, true)
                    ? Cast::implicit($operand, $type)
                    : throw TypeErrors::operand($user, $wanted, $operand);

        return match ($this) {
            self::text => $require('text', new StringType(), [ColumnKind::String, ColumnKind::Binary]),
            self::integer => $require('an integer', new IntegerType(), [ColumnKind::Integer]),
            self::boolean => $require('a boolean', new BooleanType(), [ColumnKind::Boolean]),
            self::number => Coercion::numberKind($user, $operand) === ColumnKind::Integer
                ? Cast::implicit($operand, new IntegerType())
                : $operand,
            self::moment => $kind === ColumnKind::Date || $kind === ColumnKind::DateTime
                ? $operand
                : $require('a date or a datetime', new DateTimeType(), []),
            self::zone => $require('a time zone', new TimeZoneType(), [ColumnKind::Zone, ColumnKind::String]),
            self::container => Containers::require($user, $operand),
            self::texts => Containers::isContainer(Expressions::type($operand))
                ? Cast::implicit($operand, new ListType(new StringType()))
                : self::text->accept($user, $operand),
            self::printed => Cast::implicit($operand, new StringType()),
            self::physical, self::physicalOrNull, self::value, self::valueOrNull => $operand,
        };
    }

    public function takesNull(): bool
    {
        return $this === self::printed || $this === self::physicalOrNull || $this === self::valueOrNull;
    }

    /** @return ?Closure(mixed): mixed null if the closure gets the physical value */
    public function reader(Type $type): ?Closure
    {
        return match ($this) {
            self::container => static fn(mixed $physical): array => Containers::items(Physical::toValue(
                $type,
                $physical,
            )),
            self::moment, self::zone, self::value, self::valueOrNull => ColumnKind::of($type)->isPlain()
                ? null
                : static fn(mixed $physical): mixed => Physical::toValue($type, $physical),
            default => null,
        };
    }
}
