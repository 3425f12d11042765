<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use DateTimeZone;
use ReflectionFunctionAbstract;
use ReflectionIntersectionType;
use ReflectionNamedType;
use ReflectionParameter;
use ReflectionType;
use UnitEnum;

/** Prints signatures in one way, where Reflection's own text differs between PHP versions. */
final class Signature
{
    public static function of(ReflectionFunctionAbstract $function, string $self = 'self'): string
    {
        $parameters = array_map(static fn(ReflectionParameter $parameter): string => self::parameter(
            $parameter,
            $self,
        ), $function->getParameters());
        $result = $function->hasReturnType() ? ': ' . self::type($function->getReturnType(), $self) : '';

        return '(' . implode(', ', $parameters) . "){$result}";
    }

    /** @param string $self the class that `self` means, which PHP fills in itself since 8.5 */
    public static function type(?ReflectionType $type, string $self): string
    {
        if ($type === null) {
            return 'mixed';
        }

        if ($type instanceof ReflectionNamedType) {
            $name = $type->getName() === $self ? 'self' : $type->getName();

            return $type->allowsNull() && $name !== 'mixed' && $name !== 'null' ? "?{$name}" : $name;
        }

        $members = array_map(static fn(ReflectionType $member): string => $member instanceof ReflectionIntersectionType
            ? '(' . self::type($member, $self) . ')'
            : self::type($member, $self), $type->getTypes());
        sort($members, SORT_STRING);

        return implode($type instanceof ReflectionIntersectionType ? '&' : '|', $members);
    }

    public static function value(mixed $value): string
    {
        return match (true) {
            $value instanceof UnitEnum => $value::class . "::{$value->name}",
            $value instanceof DateTimeZone => "new DateTimeZone(\"{$value->getName()}\")",
            is_object($value) => 'new ' . $value::class,
            is_array($value) => '['
                . implode(', ', array_map(
                    static fn(int|string $key): string => (
                        (array_is_list($value) ? '' : self::value($key) . ' => ') . self::value($value[$key])
                    ),
                    array_keys($value),
                ))
                . ']',
            is_string($value) => '"' . addcslashes($value, "\0..\37\"\\\177..\377") . '"',
            default => strtolower(var_export($value, true)),
        };
    }

    private static function parameter(ReflectionParameter $parameter, string $self): string
    {
        return (
            self::type($parameter->getType(), $self)
            . ($parameter->isPassedByReference() ? ' &' : ' ')
            . ($parameter->isVariadic() ? '...$' : '$')
            . $parameter->name
            . ($parameter->isDefaultValueAvailable() ? ' = ' . self::default($parameter) : '')
        );
    }

    /** A constant of another library's class goes by its name, since that library may not be installed. */
    private static function default(ReflectionParameter $parameter): string
    {
        $constant = (string) $parameter->getDefaultValueConstantName();

        return preg_match('/^(?!Flow\\\\|self::).+::/', $constant) === 1
            ? $constant
            : self::value($parameter->getDefaultValue());
    }
}
