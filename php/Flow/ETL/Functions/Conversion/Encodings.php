<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use BackedEnum;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Json;
use ReflectionEnum;

/**
 * Enums and JSON.
 *
 * @internal
 */
final class Encodings
{
    public static function enumName(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'enumName',
            [$value],
            [Parameter::physical],
            static fn(ScalarFunction $operand): Body => (
                in_array(Expressions::kind($operand), [ColumnKind::Enum, ColumnKind::Null], true)
                    ? new Body(new StringType(), strval(...))
                    : throw TypeErrors::operand('enumName()', 'an enum', $operand)
            ),
        );
    }

    public static function enumValue(mixed $value): RowFunction
    {
        return RowFunction::typed(
            'enumValue',
            [$value],
            [Parameter::value],
            static function (ScalarFunction $operand): Body {
                $type = Expressions::type($operand);
                $backing = $type instanceof EnumType ? (new ReflectionEnum($type->class))->getBackingType() : null;

                return $backing === null && !$type instanceof NullType
                    ? throw TypeErrors::operand('enumValue()', 'a backed enum', $operand)
                    : new Body(
                        $backing === null ? $type : Conversions::named((string) $backing),
                        static fn(BackedEnum $case): int|string => $case->value,
                    );
            },
        );
    }

    /** A container gives json, anything else text. Without JSON_THROW_ON_ERROR, what JSON cannot hold gives null. */
    public static function jsonEncode(mixed $value, mixed $flags): RowFunction
    {
        return RowFunction::typed(
            'jsonEncode',
            [$value, $flags],
            [Parameter::value, Parameter::integer],
            static fn(ScalarFunction $operand, ScalarFunction $flags): Body => new Body(
                self::optionalUnlessThrowing(
                    Containers::isContainer(Expressions::type($operand)) ? new JsonType() : new StringType(),
                    $flags,
                ),
                static function (mixed $value, int $flags): ?string {
                    $json = Floats::unrounded(static fn(): string|false => json_encode(self::plain($value), $flags));

                    return $json === false ? null : $json;
                },
                canFail: true,
            ),
        );
    }

    /** Gives json, which the array functions read. Without JSON_THROW_ON_ERROR, text that is not JSON gives null. */
    public static function jsonDecode(mixed $value, mixed $flags): RowFunction
    {
        return RowFunction::typed(
            'jsonDecode',
            [$value, $flags],
            [Parameter::physical, Parameter::integer],
            static fn(ScalarFunction $text, ScalarFunction $flags): Body => new Body(
                self::optionalUnlessThrowing(new JsonType(), $flags),
                static fn(string $json, int $flags): ?string => ($flags & JSON_THROW_ON_ERROR) !== 0
                    || Json::isValid($json)
                        ? (new JsonType())
                            ->cast($json)
                            ->toString()
                        : null,
                canFail: true,
                operands: [
                    Expressions::kind($text) === ColumnKind::Json
                        ? $text
                        : Parameter::text->accept('jsonDecode()', $text),
                    $flags,
                ],
            ),
        );
    }

    private static function optionalUnlessThrowing(Type $type, ScalarFunction $flags): Type
    {
        return $flags instanceof Literal && ((int) $flags->physical & JSON_THROW_ON_ERROR) !== 0
            ? $type
            : Types::optional($type);
    }

    /** Objects are spelled as a cast to json spells them. */
    private static function plain(mixed $value): mixed
    {
        return match (true) {
            is_array($value) => array_map(self::plain(...), $value),
            is_object($value) => Json::encode($value),
            default => $value,
        };
    }
}
