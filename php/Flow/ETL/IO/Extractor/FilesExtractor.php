<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\StringType;

/** The path and name of each file. */
final class FilesExtractor extends ListingExtractor
{
    protected function describe(SourceFile $file): array
    {
        $path = Path::from($file->path);
        $extension = $path->extension();

        return [
            'path' => $path->location(),
            'protocol' => $path->protocol(),
            'file_name' => $path->filename(),
            'base_name' => $path->basename(),
            'is_file' => true,
            'is_dir' => false,
            'extension' => $extension === false ? null : $extension,
        ];
    }

    protected function inferBody(iterable $files): Schema
    {
        return new Schema(
            new Definition('path', new StringType()),
            new Definition('protocol', new StringType()),
            new Definition('file_name', new StringType()),
            new Definition('base_name', new StringType()),
            new Definition('is_file', new BooleanType()),
            new Definition('is_dir', new BooleanType()),
            new Definition('extension', new StringType(), nullable: true),
        );
    }
}
