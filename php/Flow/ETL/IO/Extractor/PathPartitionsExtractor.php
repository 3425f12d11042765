<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Native\StringType;

/** The URI and the partition values of each file. */
final class PathPartitionsExtractor extends ListingExtractor
{
    protected function describe(SourceFile $file): array
    {
        return ['path' => Path::from($file->path)->uri(), 'partitions' => $file->partitions];
    }

    protected function inferBody(iterable $files): Schema
    {
        return new Schema(
            new Definition('path', new StringType()),
            new Definition('partitions', new MapType(new StringType(), new OptionalType(new StringType()))),
        );
    }
}
