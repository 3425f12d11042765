<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use Flow\Tests\Support\ImportGraph;
use PHPUnit\Framework\TestCase;

/** `mago guard` keeps the layers apart. This does the same for the folders within them. */
final class PhpImportsTest extends TestCase
{
    public function test_folders_have_no_cycle_but_where_types_hold_types_and_expressions_build_expressions(): void
    {
        $graph = new ImportGraph('\\');

        foreach (Library::classes() as $class) {
            preg_match_all(
                '/^use (Flow[\w\\\\]*)\\\\\w+(?: as \w+)?;/m',
                file_get_contents($class->getFileName()),
                $used,
            );

            foreach ($used[1] as $folder) {
                $graph->add($class->getNamespaceName(), $folder);
            }
        }

        self::assertContains('Flow\ETL\Runtime\Engine', $graph->uses['Flow\ETL\Runtime\Native']);
        // Flow's API also has the interface Output name an enum in the folder of its implementations.
        self::assertSame(
            [],
            preg_grep('/^Flow.(?:Types|ETL.Functions|Bridge.Symfony)\\\\/', $graph->cycles(), PREG_GREP_INVERT),
        );
    }
}
