<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\Tests\Support\DatasetTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\overwrite;

final class StreamWrapperTest extends DatasetTestCase
{
    public function test_dataset_is_written_and_read_through_a_stream_wrapper(): void
    {
        FolderWrapper::$root = $this->path();
        mkdir($this->path('bucket'));
        stream_wrapper_register('folder', FolderWrapper::class);

        try {
            $loader = to_csv('folder://bucket/out/f.csv')->partitionBy('k');
            self::write([['id' => 1, 'k' => 'a'], ['id' => 2, 'k' => 'b']], $loader);
            self::write([['id' => 3, 'k' => 'a']], $loader->saveMode(overwrite()));

            foreach (['folder://bucket/out/k=*/*.csv', 'folder://bucket'] as $path) {
                self::assertSame(
                    [['id' => 3, 'k' => 'a'], ['id' => 2, 'k' => 'b']],
                    self::flow()->read(from_csv($path))->fetch()->toArray(),
                );
            }
        } finally {
            stream_wrapper_unregister('folder');
        }

        self::assertSame(['bucket/out/k=a/f.csv', 'bucket/out/k=b/f.csv'], $this->tree());
    }
}
