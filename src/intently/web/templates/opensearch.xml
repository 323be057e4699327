<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Intently</ShortName>
  <Description>Results grouped by what you may mean</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{{ origin }}{{ root }}/static/icon.svg</Image>
  <Url type="text/html" method="get" template="{{ origin }}{{ root }}/search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ origin }}{{ root }}/complete?q={searchTerms}"/>
</OpenSearchDescription>
