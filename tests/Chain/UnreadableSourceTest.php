<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\ignore_error_handler;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\schema;

final class UnreadableSourceTest extends FlowTestCase
{
    public function test_a_source_that_a_handler_ends_before_its_first_row_overwrites_nothing(): void
    {
        $destination = $this->file('out.csv', "id\n1\n");

        $frame = self::flow()
            ->read(from_csv($this->path('missing.csv'), schema: schema(int_schema('id'))))
            ->onError(ignore_error_handler())
            ->write(to_csv($destination)->saveMode(overwrite()));
        set_error_handler(static fn(): bool => true, E_USER_WARNING);

        try {
            $frame->run();
        } finally {
            restore_error_handler();
        }

        self::assertStringEqualsFile($destination, "id\n1\n");
    }
}
