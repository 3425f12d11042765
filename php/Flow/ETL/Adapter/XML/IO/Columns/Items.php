<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

/** @internal Where the items of a list stand. */
enum Items: string
{
    /** `<tag>a</tag><tag>b</tag>` */
    case Repeated = 'repeated';

    /** `<tags><element>a</element><element>b</element></tags>` */
    case Wrapped = 'wrapped';

    /** For a declared list. If its items are not nested, those in a wrapper may have any one name. */
    case Either = 'either';
}
