<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use BackedEnum;
use ReflectionClass;
use ReflectionClassConstant;
use ReflectionFunction;
use ReflectionMethod;
use ReflectionProperty;

/** A public API as sorted text: a line for each symbol, which starts with the symbol's name. */
final class Pin
{
    public const FILE = __DIR__ . '/public-api.txt';

    /** @param array<string, string> $lines by symbol */
    private function __construct(
        public readonly array $lines,
    ) {}

    public static function ofLibrary(): self
    {
        return self::of(Library::functions(), Library::classes());
    }

    /**
     * @param list<ReflectionFunction> $functions
     * @param list<ReflectionClass> $classes
     */
    public static function of(array $functions, array $classes): self
    {
        $lines = [];

        foreach ($functions as $function) {
            if (!Visibility::isMarked($function)) {
                $lines[] = $function->name . Signature::of($function);
            }
        }

        foreach ($classes as $class) {
            if (!Visibility::isMarked($class)) {
                array_push($lines, self::declaration($class), ...self::members($class));
            }
        }

        return self::parse(implode("\n", $lines));
    }

    public static function parse(string $text): self
    {
        $lines = [];

        foreach (preg_split('/\R/', $text, flags: PREG_SPLIT_NO_EMPTY) as $line) {
            // The bracket tells a function from a class, and a method from a constant.
            $lines[preg_replace('/^([^ (]+\(?).*/', '$1', $line)] = $line;
        }

        // Members follow their class, ahead of a class with a longer name.
        uksort($lines, static fn(string $a, string $b): int => strcmp(strtr($a, ':', ' '), strtr($b, ':', ' ')));

        return new self($lines);
    }

    /** @return list<string> each line that the later API has lost or changed, with what took its place */
    public function breaksIn(self $later): array
    {
        $breaks = [];

        foreach (array_diff_assoc($this->lines, $later->lines) as $symbol => $line) {
            $breaks[] = isset($later->lines[$symbol]) ? "was: {$line}\nnow: {$later->lines[$symbol]}" : "gone: {$line}";
        }

        return $breaks;
    }

    /** @return list<string> */
    public function additionsIn(self $later): array
    {
        return array_values(array_diff_key($later->lines, $this->lines));
    }

    public function toString(): string
    {
        return implode("\n", $this->lines) . "\n";
    }

    private static function declaration(ReflectionClass $class): string
    {
        $kind = match (true) {
            $class->isEnum() => 'enum',
            $class->isInterface() => 'interface',
            $class->isTrait() => 'trait',
            $class->isAbstract() => 'abstract class',
            $class->isFinal() => 'final class',
            default => 'class',
        };
        $supertypes = array_keys(self::publicSupertypes($class));

        return "{$class->name} {$kind}" . ($supertypes === [] ? '' : ' < ' . implode(', ', $supertypes));
    }

    /** @return list<string> */
    private static function members(ReflectionClass $class): array
    {
        $lines = [];
        $supertypes = self::publicSupertypes($class);

        foreach (Visibility::members($class) as $member) {
            if (Visibility::isPublic($class, $member) && !self::comesFrom($supertypes, $class, $member)) {
                $lines[] = "{$class->name}::" . self::member($member);
            }
        }

        return $lines;
    }

    private static function member(ReflectionClassConstant|ReflectionProperty|ReflectionMethod $member): string
    {
        if ($member instanceof ReflectionMethod) {
            return (
                $member->name
                . Signature::of($member, $member->class)
                . ($member->isStatic() ? ' static' : '')
                . ($member->isAbstract() && !$member->getDeclaringClass()->isInterface() ? ' abstract' : '')
            );
        }

        if ($member instanceof ReflectionProperty) {
            return (
                "\${$member->name} "
                . Signature::type($member->getType(), $member->class)
                . ($member->isStatic() ? ' static' : '')
                . ($member->isReadOnly() ? ' readonly' : '')
            );
        }

        $value = $member->getValue();

        return match (true) {
            !$member->isEnumCase() => "{$member->name} const = " . Signature::value($value),
            $value instanceof BackedEnum => "{$member->name} case = " . Signature::value($value->value),
            default => "{$member->name} case",
        };
    }

    /**
     * Whether the member is PHP's own, or has its line under a supertype.
     *
     * @param array<string, ReflectionClass> $supertypes
     */
    private static function comesFrom(
        array $supertypes,
        ReflectionClass $class,
        ReflectionClassConstant|ReflectionProperty|ReflectionMethod $member,
    ): bool {
        if (!$member instanceof ReflectionMethod) {
            return isset($supertypes[$member->class]) || $member instanceof ReflectionProperty && $class->isEnum();
        }

        foreach ($supertypes as $type) {
            $theirs = $type->hasMethod($member->name) ? $type->getMethod($member->name) : null;

            if (
                $theirs?->getFileName() === $member->getFileName()
                && $theirs->getStartLine() === $member->getStartLine()
            ) {
                return true;
            }
        }

        return false;
    }

    /** @return array<string, ReflectionClass> */
    private static function publicSupertypes(ReflectionClass $class): array
    {
        return array_filter(
            Visibility::supertypes($class),
            static fn(ReflectionClass $type): bool => !Visibility::isMarked($type),
        );
    }
}
