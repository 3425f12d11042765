<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use PHPUnit\Framework\TestCase;

final class RustImportsTest extends TestCase
{
    public function test_each_folder_uses_only_those_that_the_crate_declares_after_it(): void
    {
        preg_match_all('/^mod (\w+);/m', RustSources::all()['crate'], $declared);
        $below = array_map(static fn(string $name): string => "crate::{$name}", $declared[1]);
        $uses = (new RustImports(RustSources::all()))->graph()->uses;

        self::assertContains('crate::values', $uses['crate::pipeline']);

        while (($folder = array_shift($below)) !== null) {
            self::assertSame([], array_diff($uses[$folder] ?? [], $below), "{$folder} points up.");
        }
    }

    public function test_no_folder_has_a_cycle(): void
    {
        self::assertSame([], (new RustImports(RustSources::all()))->graph()->cycles());
    }

    public function test_cycle_is_found_through_a_re_export_and_a_subfolder(): void
    {
        $crate = static fn(string $leaf): RustImports => new RustImports([
            'crate' => 'mod a;',
            'crate::a' => 'pub use first::{One, Two};',
            'crate::a::first' => 'fn one() { super::inner::leaf::call() }',
            'crate::a::inner' => '',
            'crate::a::inner::leaf' => $leaf,
        ]);

        self::assertSame([], $crate("use std::fmt;\n// use crate::a::One;")->graph()->cycles());
        self::assertContains(
            'crate::a::first -> crate::a::inner -> crate::a::first',
            $crate('use crate::{a::{Two}};')->graph()->cycles(),
        );
    }
}
