<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\Adapter\Excel\DSL\to_excel;

final class WithoutExtensionTest extends FlowTestCase
{
    public function test_the_error_names_the_extension(): void
    {
        if (extension_loaded('flow_php')) {
            self::markTestSkipped('Needs a PHP without the flow_php extension.');
        }

        self::assertFails(
            RuntimeException::class,
            ['Reading a workbook', 'flow_php'],
            static fn() => from_excel('a.xlsx'),
        );
        self::assertFails(
            RuntimeException::class,
            ['Writing a workbook', 'flow_php'],
            static fn() => to_excel('a.xlsx'),
        );
    }
}
