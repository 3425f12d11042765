<?php

declare(strict_types=1);

namespace Flow\Tests\Formats;

use Flow\Tests\Native\RustSources;
use PHPUnit\Framework\TestCase;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

/** A format can be added or removed as one folder on each side. */
final class ImportsTest extends TestCase
{
    private const ADAPTERS = __DIR__ . '/../../php/Flow/ETL/Adapter';

    public function test_adapter_takes_nothing_from_another_but_the_rules_for_cells_of_text(): void
    {
        $imports = [];

        // HTTP is no format, and has its pages read by the JSON adapter.
        foreach (array_diff(glob(self::ADAPTERS . '/*'), [self::ADAPTERS . '/Http']) as $adapter) {
            $foreign = '/^use (?:function )?Flow.ETL.Adapter.(?!' . basename($adapter) . '\b)(.*)\\\\\w+;/m';

            foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator($adapter)) as $file) {
                preg_match_all($foreign, $file->isFile() ? file_get_contents((string) $file) : '', $found);
                $imports = [...$imports, ...$found[1]];
            }
        }

        self::assertSame(['CSV\IO\Cells'], array_values(array_unique($imports)));
    }

    public function test_only_the_registration_and_the_classes_of_a_format_name_its_folder(): void
    {
        $sources = RustSources::all();
        preg_match_all('/(\w+)::FORMAT\b/', $sources['crate::formats'], $registered);

        self::assertContains('csv', $registered[1]);

        foreach ($registered[1] as $name) {
            $users = array_keys(preg_grep("/\\bformats::(?:\\{[^}]*\\b)?{$name}\\b/", $sources));

            self::assertSame(
                [],
                preg_grep(
                    "/^crate::(?:bridge|(?:formats|standalone|benchmarks)::{$name})\\b/",
                    $users,
                    PREG_GREP_INVERT,
                ),
            );
        }
    }
}
