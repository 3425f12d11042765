<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use Flow\Tests\Api\Fixtures\Basin;
use Flow\Tests\Api\Fixtures\Plumbing;
use Flow\Tests\Api\Fixtures\Sink;
use Flow\Tests\Api\Fixtures\Tap;
use PHPUnit\Framework\TestCase;
use ReflectionClass;

/** Shows on a tiny library that the checks of the public API see what they must. */
final class ChecksTest extends TestCase
{
    private const PREFIX = 'Flow\Tests\Api\Fixtures\\';

    public function test_a_pin_has_a_line_for_each_public_symbol(): void
    {
        self::assertSame(<<<'PIN'
            Sink final class
            Sink::$tap ?Tap readonly
            Sink::SIZES const = ["small" => [1, 2]]
            Sink::fill(float|int|null $litres = 1.0): static
            Sink::of(array &$log, Tap $tap = Tap::hot, self ...$others): self static
            Sink::pipes(): Plumbing
            Tap enum < BackedEnum, UnitEnum
            Tap::hot case = "h"

            PIN, str_replace(self::PREFIX, '', Pin::of([], self::classes())->toString()));
    }

    public function test_a_lost_or_changed_line_is_a_break_and_a_new_one_is_not(): void
    {
        $before = Pin::parse("gone()\nkept()\nrenamed(int \$a)\n");
        $after = Pin::parse("added()\nkept()\nrenamed(int \$b)\n");

        self::assertSame(['gone: gone()', "was: renamed(int \$a)\nnow: renamed(int \$b)"], $before->breaksIn($after));
        self::assertSame(['added()'], $before->additionsIn($after));
    }

    public function test_an_internal_type_in_a_signature_is_found(): void
    {
        self::assertSame(
            [Plumbing::class],
            (new Leaks([], self::classes()))->inText(Pin::of([], self::classes())->toString()),
        );
    }

    public function test_internal_names_in_an_example_are_found(): void
    {
        $leaks = new Leaks([], self::classes());
        $import = 'use ' . self::PREFIX;

        self::assertSame([], $leaks->inCode("{$import}Sink;\nSink::of(\$log)->fill()->tap;"));
        self::assertSame([Basin::class], $leaks->inCode("{$import}{Sink, Basin as Bowl};"));
        self::assertSame([Sink::class . '::__construct'], $leaks->inCode("{$import}Sink;\nnew Sink();"));
        self::assertSame(['drain()', 'pressure'], $leaks->inCode('$sink->drain(); $sink?->pressure;'));
    }

    private static function classes(): array
    {
        return array_map(static fn(string $name): ReflectionClass => new ReflectionClass($name), [
            Tap::class,
            Sink::class,
            Plumbing::class,
            Basin::class,
        ]);
    }
}
