<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Output;

use Flow\Bridge\Symfony\HttpFoundation\Output;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter;
use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\StringXMLWriter;
use Flow\ETL\IO\Loader;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;

use function Flow\ETL\Adapter\XML\to_xml;

/** With the options of `to_xml()`. */
final class XMLOutput implements Output
{
    public function __construct(
        private readonly string $rootElementName = 'rows',
        private readonly string $rowElementName = 'row',
        private readonly string $attributePrefix = '_',
        private readonly string $dateTimeFormat = 'Y-m-d\TH:i:s.uP',
        private readonly XMLWriter $xmlWriter = new StringXMLWriter(),
    ) {}

    public function loader(Path $path, Filesystem $filesystem): Loader
    {
        return to_xml(
            $path,
            $this->rootElementName,
            $this->rowElementName,
            $this->attributePrefix,
            $this->dateTimeFormat,
            $this->xmlWriter,
            filesystem: $filesystem,
        );
    }

    public function type(): Type
    {
        return Type::XML;
    }
}
