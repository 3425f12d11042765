<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\from_array;

final class LoaderClosureTest extends FlowTestCase
{
    public function test_closure_need_not_take_the_progress(): void
    {
        $loader = new class implements Loader, Closure {
            public array $calls = [];

            public function load(Rows $rows, Backend $backend): void
            {
                $this->calls[] = 'load';
            }

            public function closure(): void
            {
                $this->calls[] = 'closure';
            }
        };

        self::flow()
            ->read(from_array([['id' => 1]]))
            ->write($loader)
            ->run();

        self::assertSame(['load', 'closure'], $loader->calls);
    }
}
