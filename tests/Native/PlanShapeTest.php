<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Values\Column\Extension;
use PHPUnit\Framework\TestCase;

final class PlanShapeTest extends TestCase
{
    public function test_engine_has_the_shape_that_is_pinned_to_the_version_of_the_library(): void
    {
        $pinned = file_get_contents(PlanShape::FILE);

        self::assertSame($pinned, PlanShape::ofEngine()->toString(), 'Run: php tools/plan-shape.php');
        self::assertStringContainsString('plan version ' . Extension::PLAN_VERSION . '.', $pinned);
    }

    public function test_changed_shape_needs_a_new_version_and_changed_comments_do_not(): void
    {
        $pinned = PlanShape::ofEngine()->toString();
        $needsVersion = static function (array $edits) use ($pinned): bool {
            $edited = array_map(static fn(string $source): string => strtr($source, $edits), RustSources::all());
            self::assertNotSame(RustSources::all(), $edited);

            return (new PlanShape($edited))->needsNewVersion($pinned);
        };

        self::assertTrue($needsVersion(['nulls_first: bool' => 'nulls_last: bool']));
        self::assertTrue($needsVersion(['Expand(Vec<usize>)' => 'Expand(usize)']));
        self::assertTrue($needsVersion(['    Sha512,' => '']));
        self::assertTrue($needsVersion(['keep_from: u64' => 'keep: u64']));
        self::assertFalse($needsVersion(['    Sha512,' => '', 'VERSION: u32 = ' => 'VERSION: u32 = 10']));
        self::assertFalse($needsVersion(['/// ' => '/// Note: ']));
    }
}
