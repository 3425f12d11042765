<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use ReflectionClass;
use ReflectionClassConstant;
use ReflectionMethod;
use ReflectionProperty;
use Reflector;

/**
 * Decides what is public API: whatever is not `@internal`.
 *
 * The mark on a class covers its members, but a public class makes public what it gets from an internal parent or
 * trait. The mark on a method covers the methods that implement it, and so does the mark on their only interface.
 */
final class Visibility
{
    public static function isMarked(Reflector $symbol): bool
    {
        return preg_match('/(?:^\s*\*|\/\*\*)\s*@internal\b/m', (string) $symbol->getDocComment()) === 1;
    }

    /** @return list<ReflectionClassConstant|ReflectionProperty|ReflectionMethod> all that code outside can reach */
    public static function members(ReflectionClass $class): array
    {
        return [
            ...$class->getReflectionConstants(ReflectionClassConstant::IS_PUBLIC),
            ...$class->getProperties(ReflectionProperty::IS_PUBLIC),
            ...$class->getMethods(ReflectionMethod::IS_PUBLIC),
        ];
    }

    public static function isPublic(
        ReflectionClass $class,
        ReflectionClassConstant|ReflectionProperty|ReflectionMethod $member,
    ): bool {
        if (self::isMarked($class) || self::isMarked($member)) {
            return false;
        }

        if (!$member instanceof ReflectionMethod || $member->isConstructor()) {
            return true;
        }

        $verdicts = [];

        foreach (self::supertypes($class) as $type) {
            $declared = $type->hasMethod($member->name) ? $type->getMethod($member->name) : null;

            if ($declared?->class !== $type->name || !$declared->isPublic()) {
                continue;
            }

            if (self::isMarked($declared)) {
                $verdicts[] = false;
            } elseif ($type->isInterface()) {
                $verdicts[] = !self::isMarked($type);
            }
        }

        return $verdicts === [] || in_array(true, $verdicts, true);
    }

    /** @return array<string, ReflectionClass> parents, interfaces and traits at any depth, by name */
    public static function supertypes(ReflectionClass $class): array
    {
        $all = [];

        foreach (array_filter([
            $class->getParentClass(),
            ...$class->getInterfaces(),
            ...$class->getTraits(),
        ]) as $type) {
            $all += [$type->name => $type] + self::supertypes($type);
        }

        ksort($all, SORT_STRING);

        return $all;
    }
}
